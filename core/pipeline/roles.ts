import type { Tier, Tool } from "../workers/worker.ts";

/** What a role is called on for: to write an artifact, to advise the plan, to take tasks, or to read the result. */
export type RoleKind = "author" | "adviser" | "builder" | "reviewer";

/** A member of the team. A built-in one's prompt is the file of its name in prompts/roles/. */
export interface Role {
  job: string;
  kind: RoleKind;
  /** Its model, unless a preset or the config names another. */
  tier: Tier;
  tools: readonly Tool[];
}

const READS = ["read", "search", "symbols"] as const, INSPECTS = [...READS, "shell"] as const;

/** The most that a role of each kind may do. Only a builder changes files. */
export const TOOLS_OF_KIND: Record<RoleKind, readonly Tool[]> = {
  author: INSPECTS,
  adviser: INSPECTS,
  builder: [...INSPECTS, "edit"],
  reviewer: INSPECTS,
};

function role(kind: RoleKind, tier: Tier, job: string, tools = TOOLS_OF_KIND[kind]): Role {
  return { job, kind, tier, tools };
}

/** Every built-in role, by name. */
export const ROLES = {
  "architect": role("author", "opus", "Writes the spec, the plan and the tasks"),
  "data-advisor": role("adviser", "opus", "Advises the plan on schemas, indexes and migrations"),
  "api-designer": role("adviser", "sonnet", "Advises the plan on API and event contracts"),
  "backend": role("builder", "sonnet", "Builds server code, libraries and command lines"),
  "frontend": role("builder", "sonnet", "Builds accessible user interfaces"),
  "tester": role("builder", "sonnet", "Writes tests that prove the criteria"),
  "reviewer": role("reviewer", "opus", "Reads the finished code against the spec"),
  "security": role("reviewer", "opus", "Audits the finished code"),
  "critic": role("adviser", "opus", "Advises the plan on risks and hidden assumptions"),
  "researcher": role("author", "sonnet", "Surveys the existing code"),
  "product-designer": role("author", "opus", "Designs the flow, the screens and the first scope", READS),
  "stack-designer": role("adviser", "sonnet", "Advises a new project's plan on its stack", READS),
  "ops": role("builder", "sonnet", "Builds CI, containers and infrastructure"),
  "docs-writer": role("builder", "sonnet", "Writes documentation"),
};

/** A key of {@link ROLES}. */
export type BuiltInRole = keyof typeof ROLES;

/** A built-in role, or one of the project's own. */
export type RoleName = BuiltInRole | string & Record<never, never>;

/** The built-in roles' names. */
export const ROLE_NAMES = Object.keys(ROLES) as BuiltInRole[];

/** The built-in roles that take tasks. */
export const BUILDERS = ROLE_NAMES.filter((name) => ROLES[name].kind === "builder");

/** Whether a name is that of a built-in role. */
export function isBuiltIn(name: string): name is BuiltInRole {
  return Object.hasOwn(ROLES, name);
}
