import { dirname, join } from "node:path";
import { plainName } from "../../config/extension_names.ts";
import { untrustedEntries } from "../../config/trust.ts";
import type { Workspace } from "../../coordination/workspace.ts";
import { readTextFile, refuseSymlink } from "../../platform/files.ts";
import { fs } from "../../platform/fs.ts";
import { sha256 } from "../../platform/sha256.ts";

/** What a hook can stand before or after, with the other names that each goes by. The Spanish ones are FORGE's. */
const NAMES = {
  discovery: ["discover", "descubrir"],
  ir: ["interpret", "interpretar"],
  design: ["disenar"],
  spec: ["specify", "especificar"],
  plan: ["planificar"],
  tasks: ["tareas"],
  code: ["implement", "implementar"],
  task: ["each-task", "cada-tarea"],
  verify: ["verificar"],
  deploy: ["desplegar"],
};

/** A stage of a feature, each of its tasks, its verification, or a deployment. */
export type HookStage = keyof typeof NAMES;

/** A script in `.sdd/hooks/`. */
export interface HookFile {
  path: string;
  when: "before" | "after";
  stage: HookStage;
  /** With plain line ends. */
  text: string;
  /** What `fmg trust` records of it: its name, and the hash of its text. */
  key: string;
  value: string;
  trusted: boolean;
}

/** Editors' backups and samples have other endings. */
const HOOK_NAME = /^(before|antes|after|despues)-([a-z-]+)(\.(sh|bash|zsh|py|[cm]?js|ts|rb|pl))?$/;

/** The project's hooks by name, and the files that are named like one and fit no stage. Like the config, they are the main checkout's. */
export function readHookFiles({ config, stateFolder }: Workspace): { hooks: HookFile[]; strays: string[] } {
  const folder = join(dirname(config.path), "hooks"), hooks: HookFile[] = [], strays: string[] = [];
  if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return { hooks, strays };
  for (const name of fs.readdirSync(folder).sort()) {
    const [, time, given] = HOOK_NAME.exec(plainName(name)) ?? [], path = join(folder, name);
    if (!given) continue;
    const stage = (Object.keys(NAMES) as HookStage[]).find((stage) => [stage, ...NAMES[stage]].includes(given));
    if (!stage) {
      strays.push(`${path} never runs: "${given}" is none of ${Object.keys(NAMES).join(", ")}.`);
      continue;
    }
    [dirname(folder), folder, path].forEach(refuseSymlink);
    const text = readTextFile(path)!.replace(/\r\n?/g, "\n"), entry = { key: `hooks/${name}`, value: sha256(text) };
    const trusted = untrustedEntries(stateFolder, [{ ...entry, line: 0, needsTrust: true }]).length === 0;
    hooks.push({
      path,
      when: time === "before" || time === "antes" ? "before" : "after",
      stage,
      text,
      ...entry,
      trusted,
    });
  }
  return { hooks, strays };
}
