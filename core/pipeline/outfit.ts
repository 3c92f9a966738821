import { dirname, join } from "node:path";
import type { Config } from "../config/config.ts";
import { plainName } from "../config/extension_names.ts";
import { inEnglish } from "../config/spanish_aliases.ts";
import { FmgError } from "../fmg_error.ts";
import { readTextFile, refuseSymlink } from "../platform/files.ts";
import { fs } from "../platform/fs.ts";
import type { Hint } from "../workers/stub/hint.ts";
import type { WorkerRole } from "../workers/worker.ts";
import { readConstitution } from "./constitution/constitution.ts";
import { withContext } from "./prompts.ts";
import binding from "./prompts/constitution.md" with { type: "text" };
import following from "./prompts/template.md" with { type: "text" };
import type { RoleName } from "./roles.ts";
import { castRole } from "./team.ts";

/** What someone is asked to do. A worker can carry it out, or an agent that is shown it. */
export interface Brief {
  role: RoleName;
  prompt: string;
  hint: Hint;
}

const LONGEST_TEMPLATE = 50_000;

/**
 * A brief with what the project adds to every one, whether a worker or a client's agent takes it: the role as the
 * project has it, the constitution, and the template. `setting` tells the role who runs it.
 */
export function outfit(config: Config, brief: Brief, setting?: string): { role: WorkerRole; prompt: string } {
  const role = castRole(config, brief.role, setting);
  const constitution = readConstitution(config)?.text, template = readTemplate(config, brief.hint.job);
  return {
    role: constitution ? { ...role, prompt: `${role.prompt}\n\n${withContext(binding, { constitution })}` } : role,
    prompt: template ? `${brief.prompt}\n\n${withContext(following, { template })}` : brief.prompt,
  };
}

/** The file in `.sdd/templates/` that is named for a job, as `spec.md` or `spec-template.md`. */
function readTemplate(config: Config, job: Hint["job"]): string | undefined {
  const folder = join(dirname(config.path), "templates");
  if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return;
  const jobOf = (name: string) =>
    inEnglish(/^(?:product-)?(.*?)(?:-template)?\.(md|json)$/.exec(plainName(name))?.[1] ?? "");
  const [path, twin] = fs.readdirSync(folder).sort().filter((name) => jobOf(name) === job).map((name) =>
    join(folder, name)
  );
  if (!path) return;
  const unusable = (why: string) => new FmgError("INVALID_INPUT", `Cannot use the template ${path}: ${why}.`);
  if (twin) throw unusable(`${twin} is one for the same job. Remove one of them`);
  // Through a link, a cloned repository could have any file sent to a model.
  [dirname(folder), folder, path].forEach(refuseSymlink);
  const text = readTextFile(path)!.replace(/\r\n?/g, "\n").replace(/\n{3,}/g, "\n\n").trim();
  if (text.length > LONGEST_TEMPLATE) throw unusable(`it is longer than ${LONGEST_TEMPLATE} characters`);
  return text;
}
