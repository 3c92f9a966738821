import { join, relative, resolve } from "node:path";
import type { Workspace } from "../../coordination/workspace.ts";
import { type Criterion, parseSpec } from "../../pipeline/artifacts/spec.ts";
import { openSpecFiles, requireValid } from "../spec_files.ts";
import { writeFiles } from "../write_files.ts";
import readme from "./mcp/README.md.txt" with { type: "text" };
import server from "./mcp/server.js.txt" with { type: "text" };
import test from "./mcp/server.test.js.txt" with { type: "text" };

/** The server's name, the feature whose criteria become its tools, and its folder. */
export interface McpServerInput {
  name: string;
  feature?: string;
  out?: string;
  force?: boolean;
}

const SDK_VERSION = "^2.6.0", ZOD_VERSION = "^4.2.0";

const EXAMPLE = `  {
    name: "count_words",
    description: "Count the words of a text.",
    inputSchema: z.object({ text: z.string().describe("Any text") }),
    annotations: { readOnlyHint: true },
    run: ({ text }) => ({ words: text.split(/\\s+/).filter(Boolean).length }),
  },`;

/** Writes a small Node project that serves MCP with the official SDK. It installs and runs nothing. */
export function newMcpServer(workspace: Workspace, { name, feature, out, force }: McpServerInput) {
  const action = "make tools of", folder = resolve(workspace.cwd, out ?? name);
  const criteria = feature === undefined
    ? []
    : requireValid(openSpecFiles(workspace, feature, action).spec, parseSpec, action).criteria;
  const script = relative(workspace.repository?.root ?? workspace.cwd, join(folder, "server.js"));
  const config = [
    "mcp_servers:",
    `  ${name}:`,
    `    command: [node, ${JSON.stringify(script)}]`,
    "    roles: [backend]",
  ];
  const manifest = {
    name,
    version: "0.1.0",
    private: true,
    type: "module",
    engines: { node: ">=20" },
    scripts: { start: "node server.js", test: "node --test" },
    dependencies: { "@modelcontextprotocol/server": SDK_VERSION, "zod": ZOD_VERSION },
    devDependencies: { "@modelcontextprotocol/client": SDK_VERSION },
  };
  const filled = (template: string) =>
    template.replace("{{name}}", name).replace("{{config}}", () => config.join("\n"));
  const files = writeFiles(folder, {
    "package.json": `${JSON.stringify(manifest, null, 2)}\n`,
    "server.js": filled(server),
    "tools.js": `import { z } from "zod";\n\nexport const tools = [\n${
      criteria.map(toolFor).join("\n") || EXAMPLE
    }\n];\n`,
    "server.test.js": test,
    "README.md": filled(readme),
    ".gitignore": "node_modules/\n",
  }, force);
  return { name, folder, files, tools: criteria.length > 0 ? criteria.map(toolName) : ["count_words"], config };
}

function toolName({ id }: Criterion): string {
  return id.toLowerCase().replaceAll("-", "_");
}

/** It fails until someone writes it, so that no agent takes it for done. */
function toolFor(criterion: Criterion): string {
  return `  {
    name: "${toolName(criterion)}",
    description: ${JSON.stringify(criterion.text)},
    inputSchema: z.object({}),
    run() {
      throw new Error("${criterion.id} is not implemented yet.");
    },
  },`;
}
