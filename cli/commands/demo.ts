import { FmgError } from "../../core/fmg_error.ts";
import { command } from "../command.ts";
import { playConflictDemo } from "../demo/conflict_demo.ts";
import { playPipelineDemo } from "../demo/pipeline_demo.ts";
import { Stage } from "../demo/stage.ts";
import { envelope, print } from "../output.ts";

const DEMOS = new Map<string, (stage: Stage) => object>(
  Object.entries({ conflict: playConflictDemo, pipeline: playPipelineDemo }),
);

/** `fmg demo`. */
export const commands = [
  command({
    name: "demo",
    summary: "Watch two agents clash and agree, or an idea become code, in a scratch repository",
    examples: ["fmg demo", "fmg demo pipeline", "fmg demo --keep"],
    flags: {
      name: ["[name]", "conflict or pipeline (default: conflict)"],
      keep: ["--keep", "Keep the scratch repository, to look around in"],
    },
    run({ name = "conflict", keep }, { json }) {
      const play = DEMOS.get(String(name).toLowerCase());
      if (!play) throw new FmgError("INVALID_INPUT", `There is no demo "${name}". Choose conflict or pipeline.`);
      const stage = new Stage(json ? () => {} : print);
      try {
        const result = play(stage);
        if (json) print(envelope({ ...result, folder: keep ? stage.folder : null, steps: stage.steps }));
        else if (keep) print(`\nThe repository is in ${stage.folder}\n`);
        return 0;
      } finally {
        if (!keep) stage.remove();
      }
    },
  }),
];
