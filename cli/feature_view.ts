import { commandLine } from "../core/command_line.ts";
import { CLIENT, STAGES } from "../core/pipeline/features.ts";
import type { FeatureReport, pipelineStatus, TaskState } from "../core/pipeline/report.ts";
import { count, fields, indent, type Lines, paragraphs, relativeTime, table } from "./layout.ts";
import { paint, type Style } from "./style.ts";
import { next } from "./views.ts";

const STYLES: Partial<Record<TaskState | FeatureReport["state"], Style>> = {
  done: "green",
  landed: "green",
  running: "cyan",
  waiting: "yellow",
  paused: "yellow",
  blocked: "yellow",
  failed: "red",
};

const PROBLEM_LINES = 25;

function stateView(state: keyof typeof STYLES): string {
  return paint(STYLES[state] ?? "dim", state);
}

/** A feature: its stage, its tasks, and what it needs next. */
export function featureView(report: Omit<FeatureReport, "criteria"> & Partial<FeatureReport>): Lines {
  const { stage, state, spend, approval, awaiting, tasks, failure, criteria = [] } = report;
  const commands = [...report.checks, ...criteria.flatMap(({ id, command }) => command ? { name: id, command } : [])];
  return paragraphs(
    [
      `${paint("cyan", report.feature)}: ${report.title}`,
      fields({
        stage: STAGES.map((each) => each === stage ? paint("bold", `[${each}]`) : paint("dim", each)).join(" "),
        state: stateView(state),
        branch: report.branch,
        approved: approval && `by ${approval.by}, ${relativeTime(approval.at)}`,
        spend: report.provider === CLIENT && spend.calls === 0
          ? "none by fmg; your own agent takes the steps"
          : `$${spend.spent_usd.toFixed(2)} of $${spend.budget_usd.toFixed(2)}, in ${
            count(spend.calls, "call")
          } to ${report.provider}`,
        constitution: report.constitution?.version,
        evidence: report.verification,
      }),
    ],
    awaiting?.artifact === "spec" && criteria.map(({ id, text }) => `${paint("dim", id)}  ${text}`),
    tasks.length > 0 &&
      table(
        ["TASK", "STATE", "ROLE", "TITLE"],
        tasks.map((task) => [task.id, stateView(task.state), task.role, task.title]),
      ),
    report.held.map(({ task, step, since }) =>
      `An agent took ${task} ${relativeTime(since)}. If it has stopped, run: fmg step release ${step}`
    ),
    awaiting && awaiting.artifact !== "tasks" && commands.length > 0 &&
      ["Approving lets fmg run:", indent(commands.map(({ name, command }) => `${name}: ${commandLine(command)}`))],
    report.exceptions.length > 0 && [
      awaiting?.artifact === "plan"
        ? "Approving grants these exceptions to the constitution:"
        : "Exceptions to the constitution:",
      indent(report.exceptions.map(({ id, title, why }) => `${paint("yellow", id)} (${title}): ${why}`)),
    ],
    failure && [
      problemView(paint("red", "Stopped:"), failure.message),
      Object.entries(failure.tasks).map(([id, problem]) => problemView(paint("red", `${id}:`), problem)),
    ],
    [
      awaiting?.artifact === "spec" && constitutionView(report.constitution, awaiting.constitution_changed),
      awaiting && `${awaiting.edited ? "It has changed since it was approved. " : ""}Read or edit ${awaiting.path}`,
      state === "ready" && report.provider === CLIENT
        ? next(`tell your agent to go on, or have a provider do it with: ${report.next_step}`)
        : state !== "running" && next(report.next_step),
    ],
  );
}

/** The pipeline's part of the status. */
export function pipelineView({ features, breaker }: Awaited<ReturnType<typeof pipelineStatus>>): Lines {
  return paragraphs(
    ...features.map(featureView),
    breaker.state === "closed"
      ? features.some(({ provider, state }) => provider !== CLIENT && state !== "landed") && "The breaker is closed."
      : `The breaker is ${paint("red", breaker.state)}. "fmg breaker reset" closes it.`,
  );
}

/** Approving a spec confirms the constitution too, which an agent may have drafted. */
function constitutionView(constitution: FeatureReport["constitution"], hasChanged: boolean): Lines {
  if (!constitution) return hasChanged && "The constitution has been removed. Approving confirms that.";
  const change = hasChanged ? "The constitution has changed since the spec was approved. " : "";
  return `${change}Approving also confirms ${constitution.path}`;
}

/** Replies reach a view with their line breaks spelled out. */
function problemView(label: string, problem: string): Lines {
  const [first, ...output] = problem.split("\\n");
  return [`${label} ${first}`, output.slice(-PROBLEM_LINES).map((line) => `  | ${line}`)];
}
