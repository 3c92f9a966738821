import * as v from "valibot";
import type { Workspace } from "../coordination/workspace.ts";
import { clamped, integer, name, word } from "../fields.ts";
import { requireRepository } from "../git/repository.ts";
import type { Progress } from "../symbols/index/symbol_index.ts";
import { defineOperation } from "./operation.ts";

const DEFAULT_DEPTH = 3;

/** The command line passes its progress bar in as a field that agents are not offered. */
const progress = v.optional(v.custom<Progress>((value) => typeof value === "function"));
const limit = (usual: number) => v.optional(clamped(1, 100_000), usual);
const depth = v.optional(clamped(1, 20), DEFAULT_DEPTH);

/** The parsers are loaded only when a question is asked. */
const queries = () => import("../symbols/index/symbol_queries.ts");

function queryIn<Input>({ cwd }: Workspace, input: Input) {
  return { ...input, cwd, repository: requireRepository(cwd, "look up symbols") };
}

/** Finds definitions by name. */
export const findSymbols = defineOperation({
  name: "find_symbols",
  description: "Find definitions by name.",
  access: "operator",
  effect: "read",
  input: { name: name(), limit: limit(50), progress },
  run: async (workspace, input) => (await queries()).find(queryIn(workspace, input), input.name),
});

/** Lists a symbol's uses. */
export const listReferences = defineOperation({
  name: "list_references",
  description: "List a symbol's uses.",
  access: "operator",
  effect: "read",
  input: { name: name(), limit: limit(200), progress },
  run: async (workspace, input) => (await queries()).refs(queryIn(workspace, input), input.name),
});

/** Lists a file's or folder's definitions. */
export const outlinePath = defineOperation({
  name: "outline_path",
  description: "List a file's or folder's definitions.",
  access: "operator",
  effect: "read",
  input: { path: name(4096), limit: limit(1000), progress },
  run: async (workspace, input) => (await queries()).outline(queryIn(workspace, input), input.path),
});

/** Lists what depends on a symbol. */
export const traceImpact = defineOperation({
  name: "trace_impact",
  description: "List what depends on a symbol.",
  access: "operator",
  effect: "read",
  input: { name: name(), depth, limit: limit(200), progress },
  run: async (workspace, input) => (await queries()).impact(queryIn(workspace, input), input.name, input.depth),
});

/** The four questions above as one tool, since every tool costs every agent context. */
export const symbols = defineOperation({
  name: "symbols",
  description: "Query this worktree's code. find: definitions of a name (Class.method). refs: its uses. " +
    "impact: its dependents and tests. outline: a path's definitions.",
  access: "anyone",
  effect: "read",
  input: { action: word(["find", "refs", "outline", "impact"]), query: name(4096), limit: limit(50), depth },
  run: async (workspace, input): Promise<unknown> =>
    (await queries())[input.action](queryIn(workspace, input), input.query, input.depth),
});

/** Outlines the project's most used definitions. */
export const map = defineOperation({
  name: "map",
  description: "Outline the most used definitions of the project, or of a path, within a budget of tokens.",
  access: "anyone",
  effect: "read",
  input: { path: v.optional(name(4096)), tokens: v.optional(integer(50, 1_000_000), 2000), progress },
  operatorFields: ["progress"],
  run: async (workspace, input) => (await queries()).map(queryIn(workspace, input), input.tokens, input.path),
});
