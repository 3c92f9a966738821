import { dirname, join } from "node:path";
import { withFields } from "../clients/forms.ts";
import type { Config } from "../config/config.ts";
import { extensionFolder, type ExtensionKind, listExtensions, plainName, roleName } from "../config/extension_names.ts";
import { FmgError } from "../fmg_error.ts";
import { ROLE_PROMPTS } from "../pipeline/prompts.ts";
import { isBuiltIn, ROLES, TOOLS_OF_KIND } from "../pipeline/roles.ts";
import { createFile, refuseSymlink } from "../platform/files.ts";
import { fs } from "../platform/fs.ts";
import { COMMANDS } from "./command_table.ts";
import { commandKey } from "./commands.ts";
import { EXTENSION_NAME, NAME_RULE, readExtension } from "./extensions.ts";
import { readPage } from "./front_matter.ts";
import { type CUSTOM_KINDS, readRole } from "./role_files.ts";

/** What to make. A built-in name gets a copy of the built-in text, to change. */
export interface ScaffoldInput {
  name: string;
  kind?: typeof CUSTOM_KINDS[number] | "command" | "skill";
  description?: string;
  /** The prompt or the instructions, and the file that they came from. */
  source?: { text: string; path: string };
}

const SPELLINGS: Record<ExtensionKind, (name: string) => string> = {
  roles: roleName,
  commands: commandKey,
  skills: plainName,
};

/** A new role works as it is, so that nothing is lost if it is asked before anyone has edited it. */
const STARTERS = {
  builder: [
    "Builds",
    "Read the neighbouring code first, and write as it does.",
    "working code with tests that fail without it",
  ],
  adviser: [
    "Advises the plan on",
    "Read the code that the plan would touch.",
    "the decisions in your field, each with its reason",
  ],
  reviewer: [
    "Reviews the finished code for",
    "Report only what you confirmed in the code.",
    "findings, each with its file and line",
  ],
};

/** Writes the file of a new role, command or skill, once it is known to be usable. It never replaces one. */
export function scaffold(config: Config, input: ScaffoldInput): { name: string; kind: ExtensionKind; path: string } {
  const kind = input.kind === "command" ? "commands" : input.kind === "skill" ? "skills" : "roles";
  const spell = SPELLINGS[kind], name = spell(input.name), folder = extensionFolder(config.path, kind);
  if (!EXTENSION_NAME.test(name) || name === "readme") {
    throw new FmgError(
      "INVALID_INPUT",
      `Cannot make "${input.name}": ${name === "readme" ? "that file would be skipped" : NAME_RULE}.`,
    );
  }
  const twin = listExtensions(config.path, kind).find((file) => spell(file.name) === name);
  if (twin) throw new FmgError("ALREADY_EXISTS", `Cannot make "${name}": ${twin.path} exists. Edit that file.`);
  const path = join(folder, kind === "skills" ? `${name}/SKILL.md` : `${name}.md`);
  const text = textFor(name, input), file = readExtension(name, input.source?.path ?? path, text, spell);
  if (kind === "roles") readRole(file);
  [dirname(folder), folder, dirname(path)].forEach(refuseSymlink);
  fs.mkdirSync(dirname(path), { recursive: true });
  createFile(path, text);
  return { name, kind, path };
}

function textFor(name: string, { kind, description, source }: ScaffoldInput): string {
  const page = source && readPage(source.text, source.path), starter = starterFor(name, kind, description, !!page);
  if (page && !page.body) throw new FmgError("INVALID_INPUT", `Cannot make "${name}": "${source.path}" has no text.`);
  const stated = { ...description && { description }, ...kind && kind in STARTERS && { kind } };
  return withFields({ ...starter.fields, ...page?.fields, ...stated }, page?.body ?? starter.body);
}

function starterFor(name: string, kind: ScaffoldInput["kind"], description: string | undefined, hasText: boolean) {
  const topic = name.replaceAll("-", " ");
  if (kind === "command" && Object.hasOwn(COMMANDS, name)) return { fields: {}, body: COMMANDS[name]!.text };
  if (kind === "command" || kind === "skill") {
    const fields = hasText ? {} : { description: kind === "skill" ? `Use for work on ${topic}` : `Help with ${topic}` };
    return {
      fields,
      body: `${description ?? `Help the user with ${topic}`}.\n\n1. Read how this project does it, and do the same.`,
    };
  }
  if (isBuiltIn(name)) return { fields: { description: ROLES[name].job }, body: ROLE_PROMPTS[name] };
  const chosen = kind ?? "builder", [job, habit, result] = STARTERS[chosen];
  return {
    fields: hasText
      ? {}
      : { description: `${job} ${topic}`, kind: chosen, tier: "sonnet", tools: TOOLS_OF_KIND[chosen].join(", ") },
    body: `You are the team's ${topic} specialist.\n\n- ${habit}\n\nDeliver ${result}.`,
  };
}
