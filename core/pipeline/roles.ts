import type { Tier, Tool } from "../workers/worker.ts";

/** A member of the team. Its prompt is the file of its name in prompts/roles/. */
export interface Role {
  job: string;
  /** Its model, unless a preset or the config names another. */
  tier: Tier;
  tools: readonly Tool[];
}

const READS = ["read", "search", "symbols"] as const;
const INSPECTS = [...READS, "shell"] as const, BUILDS = [...INSPECTS, "edit"] as const;

/** Every role, by name. */
export const ROLES = {
  "architect": { job: "Writes the spec, the plan and the tasks", tier: "opus", tools: INSPECTS },
  "data-advisor": { job: "Advises the plan on schemas, indexes and migrations", tier: "opus", tools: INSPECTS },
  "api-designer": { job: "Advises the plan on API and event contracts", tier: "sonnet", tools: INSPECTS },
  "backend": { job: "Builds server code, libraries and command lines", tier: "sonnet", tools: BUILDS },
  "frontend": { job: "Builds accessible user interfaces", tier: "sonnet", tools: BUILDS },
  "tester": { job: "Writes tests that prove the criteria", tier: "sonnet", tools: BUILDS },
  "reviewer": { job: "Reads the finished code against the spec", tier: "opus", tools: INSPECTS },
  "security": { job: "Audits the finished code", tier: "opus", tools: INSPECTS },
  "critic": { job: "Advises the plan on risks and hidden assumptions", tier: "opus", tools: INSPECTS },
  "researcher": { job: "Surveys the existing code", tier: "sonnet", tools: INSPECTS },
  "product-designer": { job: "Designs the flow, the screens and the first scope", tier: "opus", tools: READS },
  "stack-designer": { job: "Advises a new project's plan on its stack", tier: "sonnet", tools: READS },
  "ops": { job: "Builds CI, containers and infrastructure", tier: "sonnet", tools: BUILDS },
  "docs-writer": { job: "Writes documentation", tier: "sonnet", tools: BUILDS },
} satisfies Record<string, Role>;

/** A key of {@link ROLES}. */
export type RoleName = keyof typeof ROLES;

/** The roles' names, in the order in which one stands in for another. */
export const ROLE_NAMES = Object.keys(ROLES) as RoleName[];

/** Whether a role may change files, and so take a task. */
export function builds(role: RoleName): boolean {
  return ROLES[role].tools === BUILDS;
}
