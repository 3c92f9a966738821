import { shortId } from "../../core/ledger/ids.ts";
import { perform } from "../../core/operations/operation.ts";
import * as pipeline from "../../core/operations/pipeline.ts";
import type { LogEntry } from "../../core/pipeline/logs.ts";
import { type Command, command, type Flag, type Typed } from "../command.ts";
import { featureView } from "../feature_view.ts";
import { either } from "../flags.ts";
import { table } from "../layout.ts";
import { print } from "../output.ts";
import { paint } from "../style.ts";
import { eventRow } from "../views.ts";

const FEATURE = {
  feature: ["[feature]", "Its id, the start of it, or its branch (default: the only one that fits)"],
  named: ["--feature <feature>", "The same, as a flag"],
} satisfies Record<string, Flag>;

const JOBS: Flag = ["--jobs <n>", "How many tasks run at once (default: as last time, pipeline.jobs, or 4)"];
const ARTIFACT: Flag = ["[artifact]", "spec, plan or tasks (default: spec)"];

function withFeature(typed: Typed): Typed {
  return { ...typed, feature: either("feature", typed.feature, typed.named) };
}

function approveCommand(name: string, summary: string): Command {
  return command({
    name,
    summary,
    examples: [`fmg ${name} spec`, `fmg ${name} plan 001-notes-api`],
    operation: pipeline.approveArtifact,
    flags: { artifact: ARTIFACT, ...FEATURE, sha256: ["--sha256 <hash>", "Only if the text has this hash"] },
    adapt: withFeature,
    render: featureView,
  });
}

/** `fmg run`, the commands that steer a feature, and `fmg logs`. */
export const commands = [
  command({
    name: "run",
    summary: "Turn an idea into a spec and, once that is approved, into verified code",
    examples: ['fmg run "A REST API for notes"', "fmg run --from idea.md --jobs 8", 'fmg run --quick "Add /health"'],
    operation: pipeline.runFeature,
    flags: {
      idea: ["[idea]", "What to build. Without one, it goes on as resume does"],
      from: ["--from <file>", "Read the idea from a file"],
      quick: ["--quick", "Go straight to a short spec and one task"],
      into: [
        "--into <branch>",
        "The branch to start from and land on (default: landing.branch, or the default branch)",
      ],
      jobs: JOBS,
      feature: [FEATURE.named[0], "The feature to go on with"],
    },
    showsProgress: true,
    render: featureView,
  }),
  command({
    name: "resume",
    summary: "Go on with a feature, as far as it may go",
    examples: ["fmg resume", "fmg resume 001 --jobs 8"],
    operation: pipeline.runFeature,
    flags: { ...FEATURE, jobs: JOBS },
    adapt: withFeature,
    showsProgress: true,
    render: featureView,
  }),
  approveCommand("approve", "Approve a feature's spec as it is now, with the checks that it names"),
  approveCommand("aprobar", "The same as approve"),
  command({
    name: "reject",
    summary: "Send a feature's spec back, to be written again",
    examples: ['fmg reject spec --reason "Notes need an author"'],
    operation: pipeline.rejectArtifact,
    flags: { artifact: ARTIFACT, ...FEATURE, reason: ["--reason <text>", "What must change"] },
    adapt: withFeature,
    render: featureView,
  }),
  command({
    name: "pause",
    summary: "Let a feature's running tasks end, and start no more",
    examples: ["fmg pause"],
    operation: pipeline.pauseFeature,
    flags: FEATURE,
    adapt: withFeature,
    render: featureView,
  }),
  command({
    name: "cancel",
    summary: "End a feature for good, keeping its branch and its artifacts",
    examples: ["fmg cancel 001-notes-api"],
    operation: pipeline.cancelFeature,
    flags: FEATURE,
    adapt: withFeature,
    render: featureView,
  }),
  command({
    name: "logs",
    summary: "Show the logs: usage, mutations, events and audit",
    examples: ["fmg logs", "fmg logs usage --last 100 --jsonl"],
    operation: pipeline.listLogs,
    flags: {
      stream: ["[stream]", "usage, mutations, events or audit (default: all four)"],
      last: ["--last <n>", "The newest n entries of each stream (default: 20)"],
      search: ["--search <words>", "Only entries that hold all of these words"],
      jsonl: ["--jsonl", "Print one JSON object for each entry"],
    },
    async run({ jsonl, ...typed }, invocation) {
      if (!jsonl) return await invocation.perform(typed);
      const { data } = await perform(pipeline.listLogs, await invocation.session.workspace(), typed);
      print(data.map((entry) => `${JSON.stringify(entry)}\n`).join(""));
      return 0;
    },
    render: (entries) =>
      table(
        ["TIME (UTC)", "STREAM", "WHAT", "SUBJECT"],
        entries.map((entry) => [entry.at.slice(0, 19).replace("T", " "), entry.stream, ...describeEntry(entry)]),
      ),
  }),
];

function describeEntry(entry: LogEntry): string[] {
  if (entry.stream === "events") return eventRow(entry).slice(2);
  if (entry.stream === "usage") {
    const { role, model, feature, task, input_tokens, output_tokens, cost_usd, status } = entry;
    const cost = `${input_tokens} in, ${output_tokens} out, $${cost_usd.toFixed(4)}${
      status === "ok" ? "" : `, ${status}`
    }`;
    return [`${role} on ${model}`, `${feature}${task ? `/${task}` : ""}: ${cost}`];
  }
  const { kind, tool, detail, agent_id, client, subject } = entry;
  const what = kind === "denied" ? paint("red", `${tool} denied (${detail})`) : (kind === "call" ? tool : detail) ?? "";
  return [what, `${agent_id?.startsWith("agt_") ? shortId(agent_id) : agent_id ?? client}: ${subject}`];
}
