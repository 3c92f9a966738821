import * as v from "valibot";
import { POLICIES, readRegistry, type Registry, registryPath, updateRegistry } from "../coordination/check_registry.ts";
import { ExcludedPaths, exclusionsPath, readExclusions, writeExclusions } from "../coordination/exclusions.ts";
import type { Workspace } from "../coordination/workspace.ts";
import { checkDefinition, checkName, word } from "../fields.ts";
import { FmgError } from "../fmg_error.ts";
import { findProgram } from "../platform/find_program.ts";
import { defineOperation } from "./operation.ts";

/** The registry, with the checks that the config adds to it. */
function described(workspace: Workspace, registry: Registry) {
  const from_config = workspace.config.family("checks.*");
  return { path: registryPath(workspace), registry, ...Object.keys(from_config).length > 0 && { from_config } };
}

function changeRegistry(workspace: Workspace, change: (registry: Registry) => Partial<Registry>) {
  workspace.config.requireValid();
  return described(workspace, updateRegistry(workspace, change));
}

/** Lists the checks. */
export const listChecks = defineOperation({
  name: "list_checks",
  description: "List the checks.",
  access: "operator",
  effect: "read",
  input: {},
  run: (workspace) => described(workspace, readRegistry(workspace)),
});

/** Registers or replaces a check. */
export const setCheck = defineOperation({
  name: "set_check",
  description: "Register a check.",
  access: "operator",
  effect: "write",
  input: { name: checkName(), ...checkDefinition().entries },
  run(workspace, { name, ...check }) {
    const [program = "", ...args] = check.command;
    // A path may have a space, and need not exist yet.
    if (
      args.length === 0 && /^[^\s/]+\s/.test(program) &&
      !findProgram(program, workspace.repository?.root ?? workspace.cwd)
    ) {
      throw new FmgError(
        "INVALID_INPUT",
        `Cannot register "${program}" as one word: a check runs with no shell. Leave the quotes out, or put "sh -c" before them.`,
      );
    }
    return changeRegistry(workspace, ({ checks }) => ({ checks: { ...checks, [name]: check } }));
  },
});

/** Removes a check. */
export const removeCheck = defineOperation({
  name: "remove_check",
  description: "Remove a check.",
  access: "operator",
  effect: "destructive",
  input: { name: checkName() },
  run: (workspace, { name }) =>
    changeRegistry(workspace, ({ checks }) => {
      if (!Object.hasOwn(checks, name)) throw new FmgError("NOT_FOUND", `There is no registered check "${name}".`);
      return { checks: Object.fromEntries(Object.entries(checks).filter(([other]) => other !== name)) };
    }),
});

/** Shows or sets the acceptance policy. */
export const setPolicy = defineOperation({
  name: "set_policy",
  description: "Show or set the acceptance policy.",
  access: "operator",
  effect: "write",
  input: { policy: v.optional(word(POLICIES)) },
  run: (workspace, { policy }) =>
    policy
      ? changeRegistry(workspace, () => ({ acceptance_policy: policy }))
      : described(workspace, readRegistry(workspace)),
});

/** Turns the warning about unknown symbols on or off. */
export const setVerifySymbols = defineOperation({
  name: "set_verify_symbols",
  description: "Warn of declared symbols that the code lacks.",
  access: "operator",
  effect: "write",
  input: { enabled: v.boolean() },
  run: (workspace, { enabled }) => changeRegistry(workspace, () => ({ verify_symbol_scopes: enabled })),
});

function describedExclusions(workspace: Workspace) {
  const { paths, digest } = readExclusions(workspace);
  return { path: exclusionsPath(workspace), ruleset: { version: 1, paths }, digest, mcp_mutation_allowed: false };
}

/** Shows the validation exclusions. */
export const showExclusions = defineOperation({
  name: "show_exclusions",
  description: "Show the validation exclusions.",
  access: "operator",
  effect: "read",
  input: {},
  run: describedExclusions,
});

/** Replaces the validation exclusions. */
export const setExclusions = defineOperation({
  name: "set_exclusions",
  description: "Replace the validation exclusions.",
  access: "operator",
  effect: "write",
  input: { paths: v.optional(ExcludedPaths, []) },
  run(workspace, { paths }) {
    writeExclusions(workspace, paths);
    return describedExclusions(workspace);
  },
});
