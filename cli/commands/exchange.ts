import * as exchange from "../../core/operations/exchange.ts";
import { command, type Flag } from "../command.ts";
import { featureView } from "../feature_view.ts";
import { commandLine, count, indent, paragraphs } from "../layout.ts";
import { next } from "../views.ts";

const FORCE: Flag = ["--force", "Replace files that are there with another text"];

/** `fmg import`, `fmg export` and `fmg new`. */
export const commands = [
  command({
    name: "import",
    summary: "Make a feature of a Spec Kit, OpenSpec or FORGE spec. It waits for your approval",
    examples: [
      "fmg import specs/001-albums",
      "fmg import openspec/changes/add-2fa",
      "fmg import .sdd/especificaciones/001-notas",
    ],
    operation: exchange.importSpec,
    flags: {
      path: ["<path>", "The folder of one feature, change or capability, or its spec"],
      format: ["--format <format>", "speckit, openspec or forge (default: what its files show)"],
      into: ["--into <branch>", "The branch to start from and land on (default: as for run)"],
    },
    render: featureView,
  }),
  command({
    name: "export",
    summary: "Write a feature in the format of Spec Kit or OpenSpec",
    examples: ["fmg export --format openspec", "fmg export --format speckit 001 --out ../other-project"],
    operation: exchange.exportSpec,
    flags: {
      feature: ["[feature]", "A feature, or the path of a spec (default: the open feature, or the newest)"],
      format: ["--format <format>", "speckit or openspec"],
      out: ["--out <folder>", "The project to write specs/ or openspec/ in (default: this one)"],
      force: FORCE,
    },
    render: ({ feature, format, files }) => [`Exported ${feature} as ${format}:`, indent(files)],
  }),
  command({
    name: "new mcp",
    summary: "Write a small MCP server project that works",
    examples: ["fmg new mcp tickets", "fmg new mcp notes --feature 001 --out tools/notes"],
    operation: exchange.newMcpServer,
    flags: {
      name: ["<name>", "The server's name"],
      feature: ["--feature <feature>", "Give it one tool, to be written, for each criterion of this feature"],
      out: ["--out <folder>", "Its folder (default: its name)"],
      force: FORCE,
    },
    render: ({ folder, tools, config }) =>
      paragraphs(
        `Wrote a server with ${count(tools.length, "tool")} in ${folder}`,
        ['To give it to a role, add this to .sdd/sdd.config.yaml and run "fmg trust":', indent(config)],
        next(`${commandLine(["cd", folder])} && npm install && npm test`),
      ),
  }),
  command({
    name: "new idea",
    summary: "Write a starter idea, to edit and run",
    examples: ["fmg new idea rest-api", "fmg new idea saas --out boards.md"],
    operation: exchange.newIdea,
    flags: {
      kind: ["<kind>", "rest-api, cli-tool or saas"],
      out: ["--out <file>", "Its file (default: idea.md)"],
      force: FORCE,
    },
    render: (
      { file },
    ) => [`Wrote ${file}. Edit it to make it yours.`, next(commandLine(["fmg", "run", "--from", file]))],
  }),
];
