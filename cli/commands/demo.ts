import { command } from "../command.ts";
import { playConflictDemo } from "../demo/conflict_demo.ts";
import { Stage } from "../demo/stage.ts";
import { envelope, print } from "../output.ts";

/** `fmg demo`. */
export const commands = [
  command({
    name: "demo",
    summary: "Watch two agents clash and agree, in a scratch repository",
    examples: ["fmg demo", "fmg demo --keep"],
    flags: { keep: ["--keep", "Keep the scratch repository, to look around in"] },
    run({ keep }, { json }) {
      const stage = new Stage(json ? () => {} : print);
      try {
        const result = playConflictDemo(stage);
        if (json) print(envelope({ ...result, folder: keep ? stage.folder : null, steps: stage.steps }));
        else if (keep) print(`\nThe repository is in ${stage.folder}\n`);
        return 0;
      } finally {
        if (!keep) stage.remove();
      }
    },
  }),
];
