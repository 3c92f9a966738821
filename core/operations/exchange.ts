import * as v from "valibot";
import { name, word } from "../fields.ts";
import { defineOperation } from "./operation.ts";

const Path = name(4096), Force = v.optional(v.boolean());

/** FORGE's names for the starter ideas. */
const IDEA_ALIASES = new Map([["api-rest", "rest-api"], ["saas-mvp", "saas"]]);

/** Takes "Spec Kit" and "spec-kit" for "speckit". */
function format<const Formats extends readonly string[]>(formats: Formats) {
  return v.pipe(v.string(), v.transform((given) => given.replace(/[\s_-]/g, "")), word(formats));
}

/** `fmg import`. */
export const importSpec = defineOperation({
  name: "import_spec",
  description: "Make a feature of a Spec Kit, OpenSpec or FORGE spec.",
  access: "operator",
  effect: "write",
  input: { path: Path, format: v.optional(format(["speckit", "openspec", "forge"])), into: v.optional(name()) },
  async run(workspace, input) {
    const { feature, format, warnings } = await (await import("../specs/exchange/import_spec.ts")).importSpec(
      workspace,
      input,
    );
    const report = await (await import("../pipeline/report.ts")).reportFeature(workspace, feature);
    return { ...report, format, warnings };
  },
});

/** `fmg export`. */
export const exportSpec = defineOperation({
  name: "export_spec",
  description: "Write a feature in the format of Spec Kit or OpenSpec.",
  access: "operator",
  effect: "write",
  input: { format: format(["speckit", "openspec"]), feature: v.optional(Path), out: v.optional(Path), force: Force },
  run: async (workspace, input) => (await import("../specs/exchange/export_spec.ts")).exportSpec(workspace, input),
});

/** `fmg new mcp`. */
export const newMcpServer = defineOperation({
  name: "new_mcp_server",
  description: "Write a small MCP server project.",
  access: "operator",
  effect: "write",
  input: {
    name: v.pipe(
      v.string(),
      v.regex(/^[a-z][a-z0-9-]{0,23}$/, "must be up to 24 small letters, digits and hyphens, starting with a letter"),
    ),
    feature: v.optional(Path),
    out: v.optional(Path),
    force: Force,
  },
  run: async (workspace, input) => (await import("../specs/scaffold/new_mcp_server.ts")).newMcpServer(workspace, input),
});

/** `fmg new idea`. */
export const newIdea = defineOperation({
  name: "new_idea",
  description: "Write a starter idea.",
  access: "operator",
  effect: "write",
  input: {
    kind: v.pipe(
      v.string(),
      v.transform((given) => IDEA_ALIASES.get(given.toLowerCase()) ?? given),
      word(["rest-api", "cli-tool", "saas"]),
    ),
    out: v.optional(Path, "idea.md"),
    force: Force,
  },
  run: async (workspace, input) => (await import("../specs/scaffold/new_idea.ts")).newIdea(workspace, input),
});
