import * as v from "valibot";
import type { Config } from "../config/config.ts";
import { plainName, roleName } from "../config/extension_names.ts";
import { inEnglish } from "../config/spanish_aliases.ts";
import { describeIssue } from "../describe_issue.ts";
import { list, name, text, word } from "../fields.ts";
import { isBuiltIn, type Role, type RoleKind, ROLES, TOOLS_OF_KIND } from "../pipeline/roles.ts";
import { TIERS, type Tool, TOOLS } from "../workers/worker.ts";
import { descriptionOf, type Extension, readExtensions } from "./extensions.ts";
import { unusable } from "./front_matter.ts";

/** A role from `.sdd/roles/`: one of the project's own, or a built-in one with what its file changes. */
export interface RoleFile extends Role {
  name: string;
  path: string;
  /** Empty where a built-in role keeps its own. */
  prompt: string;
  model?: string;
  active?: boolean;
  /** The project's skills that become part of its prompt. */
  skills: string[];
}

/** The kinds that a project's own role may have. Each artifact has its author already. */
export const CUSTOM_KINDS = ["builder", "adviser", "reviewer"] as const;

/** Claude Code's and FORGE's names for the tools, so that their agent files can be brought over. */
const OTHER_TOOL_NAMES = new Map(Object.entries<Tool>({
  grep: "search",
  glob: "search",
  bash: "shell",
  write: "edit",
  multiedit: "edit",
}));

/** A list, or words with commas between them. */
function words<Item extends v.GenericSchema<string, unknown>>(item: Item) {
  const split = (given: unknown) => typeof given === "string" ? given.split(/[\s,;]+/).filter(Boolean) : given;
  return v.pipe(v.unknown(), v.transform(split), list(item, 50));
}

const toolName = (given: string) => OTHER_TOOL_NAMES.get(plainName(given)) ?? given;
const kindName = (given: string) => given.replace(/advisor/i, "adviser");

const Fields = v.strictObject({
  description: v.optional(text()),
  kind: v.optional(v.pipe(v.string(), v.transform(kindName), word([...CUSTOM_KINDS, "author"]))),
  tier: v.optional(word(TIERS)),
  model: v.optional(name(200)),
  tools: v.optional(words(v.pipe(v.string(), v.transform(toolName), word(TOOLS)))),
  active: v.optional(v.boolean()),
  skills: v.optional(words(v.pipe(v.string(), v.transform(plainName))), []),
});

/** Reads the project's role files, or with `only` that of one role. */
export function readRoleFiles(config: Config, only?: string): RoleFile[] {
  return readExtensions(config, "roles", roleName, only).map(readRole);
}

/** Checks one role file. */
export function readRole(file: Extension): RoleFile {
  const { name, path, body, fields: { color: _onlyForShow, ...given } } = file;
  const parsed = v.safeParse(Fields, Object.fromEntries(Object.entries(given).map(([k, v]) => [inEnglish(k), v])));
  if (!parsed.success) {
    const known = parsed.issues[0].expected === "never" ? `. Use ${Object.keys(Fields.entries).join(", ")}` : "";
    throw unusable(path, describeIssue(parsed.issues[0]) + known);
  }
  const fields = parsed.output, builtIn = isBuiltIn(name) ? ROLES[name] : undefined;
  const kind = fields.kind ?? builtIn?.kind ?? (fields.tools?.includes("edit") ? "builder" : "adviser");
  const allowed = builtIn?.tools ?? TOOLS_OF_KIND[kind], tools = fields.tools ?? allowed;
  const problem = problemWithRights(name, kind, tools) ?? (!builtIn && !body && "it has no prompt below its fields");
  if (problem) throw unusable(path, problem);
  const modelTier = TIERS.find((tier) => tier === fields.model?.toLowerCase());
  return {
    name,
    path,
    kind,
    prompt: body,
    active: fields.active,
    skills: fields.skills,
    job: builtIn && !fields.description ? builtIn.job : descriptionOf({ fields, body }),
    tier: fields.tier ?? builtIn?.tier ?? modelTier ?? "sonnet",
    model: /^inherit$/i.test(fields.model ?? "") ? fields.tier : modelTier ?? fields.model ?? fields.tier,
    tools: allowed.filter((tool) => tools.includes(tool)),
  };
}

/** The file is tracked, so it may take rights away but never give them. */
function problemWithRights(name: string, kind: RoleKind, tools: readonly Tool[]): string | undefined {
  const builtIn = isBuiltIn(name) ? ROLES[name] : undefined;
  const excess = tools.find((tool) => !(builtIn?.tools ?? TOOLS_OF_KIND[kind]).includes(tool));
  if (builtIn && (excess || kind !== builtIn.kind)) {
    const change = excess ? `give the ${excess} tool to` : "change the kind of";
    return `a file cannot ${change} the built-in role "${name}". Give your role a name of its own`;
  }
  if (!builtIn && kind === "author") return `"kind" must be one of ${CUSTOM_KINDS.join(", ")}`;
  if (excess) return `only a builder may have the ${excess} tool`;
  if (kind === "builder" && !tools.includes("edit")) return "a builder needs the edit tool";
  if (!tools.includes("read")) return "a role needs the read tool";
}
