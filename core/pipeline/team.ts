import type { Config } from "../config/config.ts";
import type { SettingValue } from "../config/settings.ts";
import { FmgError } from "../fmg_error.ts";
import { readExtensions } from "../team/extensions.ts";
import { unusable } from "../team/front_matter.ts";
import { readRoleFiles, type RoleFile } from "../team/role_files.ts";
import type { WorkerRole } from "../workers/worker.ts";
import { COMMON_PROMPT, ROLE_PROMPTS, SPANISH_PROMPT, withContext } from "./prompts.ts";
import { type BuiltInRole, isBuiltIn, type Role, ROLE_NAMES, type RoleKind, type RoleName, ROLES } from "./roles.ts";

/** A role as this project has it. */
export interface Member extends Role {
  name: RoleName;
  /** Who it is, with its skills. It says nothing of who runs it. */
  prompt: string;
  /** A tier, or a model's id. */
  model: string;
  active: boolean;
  origin: "built-in" | "overridden" | "custom";
  /** Its file under `.sdd/roles/`. */
  path: string | null;
}

/** The roles that each mode does without. */
const LEFT_OUT: Record<SettingValue<"mode">, RoleName[]> = {
  normal: [],
  fast: ["critic"],
  prototype: ["critic", "security"],
};

/** Who is nearest to a role's work, where that is not the first of {@link THINKERS} or {@link MAKERS}. */
const NEAREST: Partial<Record<RoleName, BuiltInRole[]>> = {
  security: ["reviewer"],
  critic: ["reviewer"],
  backend: ["ops"],
};
const THINKERS: RoleName[] = ["architect", "stack-designer", "api-designer", "data-advisor", "reviewer", "backend"];
const MAKERS: RoleName[] = ["backend", "frontend", "tester"];

/** Every role, active or not: the built-in ones, then the project's own. */
export function teamOf(config: Config, mode = config.get("mode")): Member[] {
  const files = new Map(readRoleFiles(config).map((file) => [file.name, file]));
  const switches = config.family("roles.*.active"), models = config.family("roles.*.model");
  return [...new Set<string>([...ROLE_NAMES, ...files.keys()])].map((name) => {
    const file = files.get(name), { job, kind, tier, tools } = file ?? ROLES[name as BuiltInRole];
    const usual = isBuiltIn(name)
      ? { active: config.get(`roles.${name}.active`), model: config.get(`roles.${name}.model`) }
      : { active: true, model: tier };
    const setIn = (values: object) => Object.hasOwn(values, name);
    const active = setIn(switches) ? switches[name]! : file?.active ?? usual.active;
    return {
      name,
      job,
      kind,
      tier,
      tools,
      path: file?.path ?? null,
      prompt: withContext(file?.prompt || ROLE_PROMPTS[name as BuiltInRole], { skills: skillsOf(config, file) }),
      model: setIn(models) ? models[name]! : file?.model ?? usual.model,
      active: active && !LEFT_OUT[mode].includes(name),
      origin: !file ? "built-in" : isBuiltIn(name) ? "overridden" : "custom",
    };
  });
}

/** Why a mode would change nothing for this team, if that is so. */
export function whyModeIsIdle(config: Config, mode: SettingValue<"mode">): string | undefined {
  const leftOut = LEFT_OUT[mode];
  if (leftOut.length === 0 || teamOf(config, "normal").some(({ name, active }) => active && leftOut.includes(name))) {
    return;
  }
  return `the mode "${mode}" only turns off ${leftOut.join(" and ")}, which this team does not use. ` +
    'For fewer steps on a small change, use "fmg run --quick"';
}

function skillsOf(config: Config, role: RoleFile | undefined): string | undefined {
  if (!role?.skills.length) return;
  const skills = readExtensions(config, "skills");
  return role.skills.map((wanted) => {
    const skill = skills.find(({ name }) => name === wanted);
    if (!skill) throw unusable(role.path, `there is no skill .sdd/skills/${wanted}/SKILL.md`);
    return skill.body;
  }).join("\n\n");
}

/** The names of the roles that are switched on; with `kind`, only those of that kind. */
export function activeRoles(config: Config, kind?: RoleKind): RoleName[] {
  return teamOf(config).filter((role) => role.active && (!kind || role.kind === kind)).map(({ name }) => name);
}

/** The roles that a task may name. An inactive one's task goes to its stand-in. */
export function builderNames(config: Config): RoleName[] {
  return teamOf(config).filter(({ kind }) => kind === "builder").map(({ name }) => name);
}

/** The active builders, as a prompt lists them. */
export function describeBuilders(config: Config): string {
  return teamOf(config).filter(({ kind, active }) => active && kind === "builder")
    .map(({ name, job }) => `- ${name}: ${job}`).join("\n");
}

/** Who does a role's work: itself if it is active, or else the active role that is nearest to it. */
export function whoActsFor(team: Member[], wanted: Member): Member | undefined {
  const builds = wanted.kind === "builder",
    able = team.filter(({ active, kind }) => active && (!builds || kind === "builder"));
  const nearest = isBuiltIn(wanted.name) ? NEAREST[wanted.name] : wanted.kind === "reviewer" ? ["reviewer"] : [];
  const order = [wanted.name, ...nearest ?? [], ...builds ? MAKERS : THINKERS];
  return order.map((name) => able.find((role) => role.name === name)).find(Boolean) ?? able[0];
}

/** What a model that writes for this project is told of its language. For English, nothing. */
export function languagePrompt(config: Config): string {
  return config.get("language") === "es" ? SPANISH_PROMPT : "";
}

/**
 * The role `name`, ready for a worker. If it is inactive another takes its place, with only the tools that both have.
 * `setting` tells it who runs it, and is the runner's by default.
 */
export function castRole(config: Config, name: RoleName, setting = COMMON_PROMPT): WorkerRole {
  const team = teamOf(config), wanted = team.find((role) => role.name === name);
  if (!wanted) throw new FmgError("NOT_FOUND", `There is no role "${name}". Run "fmg team list".`);
  const actor = whoActsFor(team, wanted);
  if (!actor) {
    throw new FmgError(
      "INVALID_INPUT",
      `Cannot go on: no active role can stand in for "${name}". Run "fmg config set roles.${name}.active true".`,
    );
  }
  // An architect who is told only to design makes a poor reviewer. What a project wrote for its own role still holds.
  const prompts = actor === wanted ? [actor.prompt] : [
    actor.origin !== "built-in" && actor.prompt,
    `This time you stand in for the role "${name}".`,
    wanted.prompt,
  ];
  return {
    name: actor.name,
    prompt: [...prompts, setting.trim(), languagePrompt(config).trim()].filter(Boolean).join("\n\n"),
    model: actor.model,
    tools: wanted.tools.filter((tool) => actor.tools.includes(tool)),
  };
}
