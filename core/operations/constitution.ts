import type { Workspace } from "../coordination/workspace.ts";
import { FmgError } from "../fmg_error.ts";
import { readConstitution } from "../pipeline/constitution/constitution.ts";
import { constitutionPaths } from "../pipeline/constitution/constitution_paths.ts";
import { defineOperation } from "./operation.ts";

/** The least that a constitution has. */
const FORM = "# Constitution\n\nVersion: 1.0.0\n\n## Principles\n\n### P1: A short title\n\nWhat must hold, and why.";

function describe({ config }: Workspace) {
  const found = readConstitution(config);
  if (found) return { exists: true as const, ...found };
  return { exists: false as const, path: constitutionPaths(config)[0]!, version: null, principles: [], form: FORM };
}

/** Shows the project's principles, or where and how to write them. */
export const showConstitution = defineOperation({
  name: "show_constitution",
  description: "Show the project's principles.",
  access: "operator",
  effect: "read",
  input: {},
  run: describe,
});

/** Checks the constitution's form and version, and the open features' plans against it. */
export const checkConstitution = defineOperation({
  name: "check_constitution",
  description: "Check the constitution, and the open plans against it.",
  access: "operator",
  effect: "read",
  input: {},
  async run(workspace) {
    const found = describe(workspace), { path, version, principles } = found;
    if (!found.exists) throw new FmgError("NOT_FOUND", `There is no ${path}. "fmg constitution show" gives its form.`);
    const { checkConstitution } = await import("../pipeline/constitution/check_constitution.ts");
    return { path, version, principles, ...await checkConstitution(workspace, found) };
  },
  failed: ({ valid }) => !valid,
});
