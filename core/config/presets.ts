import { type BuiltInRole, ROLE_NAMES } from "../pipeline/roles.ts";

const LEAN_TEAM: BuiltInRole[] = ["architect", "data-advisor", "api-designer", "backend", "frontend", "tester"];

function team(active: BuiltInRole[], models: Partial<Record<BuiltInRole, string>>): Record<string, unknown> {
  return Object.fromEntries([
    ...active.map((role) => [`roles.${role}.active`, true]),
    ...Object.entries(models).map(([role, model]) => [`roles.${role}.model`, model]),
  ]);
}

/** The values that each preset gives to keys that the config leaves out. */
export const PRESETS: Record<"lean" | "startup" | "enterprise", Record<string, unknown>> = {
  lean: team(LEAN_TEAM, { "architect": "sonnet", "data-advisor": "sonnet" }),
  startup: {
    ...team(ROLE_NAMES.filter((role) => role !== "docs-writer"), {
      "critic": "sonnet",
      "reviewer": "sonnet",
      "product-designer": "sonnet",
      "stack-designer": "opus",
    }),
    "pipeline.approve_plan": true,
    "pipeline.numbering": "date",
    "quality.coverage_minimum": 75,
    "quality.max_function_lines": 50,
    "quality.max_file_lines": 400,
  },
  enterprise: {
    ...team(ROLE_NAMES, { "stack-designer": "opus" }),
    "pipeline.approve_plan": true,
    "pipeline.approve_tasks": true,
    "pipeline.allow_quick": false,
    "pipeline.numbering": "both",
    "quality.coverage_minimum": 85,
    "quality.max_function_lines": 40,
    "quality.max_file_lines": 300,
  },
};
