import { canary, deploy, listDeployments } from "../../core/operations/deploy.ts";
import type { DeployPlan } from "../../core/pipeline/deploy/deploy.ts";
import type { Attempt, Deployment } from "../../core/pipeline/deploy/deployments.ts";
import { command } from "../command.ts";
import { commandLine, count, fields, indent, type Lines, paragraphs, table } from "../layout.ts";
import { paint } from "../style.ts";
import { checkRunView, id, next } from "../views.ts";

const VERDICTS: Record<Deployment["status"], string> = {
  running: "Running",
  deployed: "Deployed",
  failed: "The deploy failed, and no rollback command is set",
  rolled_back: "Rolled back",
  rollback_failed: "The rollback failed, and the service needs you now",
  cancelled: "Cancelled, perhaps halfway",
  interrupted: "Interrupted",
};

/** `fmg deploy` and `fmg canary`. */
export const commands = [
  command({
    name: "deploy",
    summary: "Check this checkout, deploy it, and roll back if it is not healthy",
    examples: ["fmg deploy --dry-run", "fmg deploy", "fmg deploy --yes", "fmg deploy --rollback"],
    operation: deploy,
    flags: {
      yes: ["--yes", "Do not ask for confirmation"],
      dry_run: ["--dry-run", "Only show what would run, or propose a command"],
      rollback: ["--rollback", "Run only the rollback command, and check the health"],
    },
    showsProgress: true,
    render: (report) => "dry_run" in report ? planView(report) : deploymentView(report),
  }),
  command({
    name: "deploy history",
    summary: "List what was deployed, newest first",
    examples: ["fmg deploy history --limit 5"],
    operation: listDeployments,
    flags: { limit: ["--limit <n>", "Only the newest n (default: 20)"] },
    render: (deployments) =>
      table(
        ["DEPLOYMENT", "TIME (UTC)", "STATUS", "COMMIT", "HEALTH"],
        deployments.map((one) => [
          id(one.id),
          one.started_at.slice(0, 19).replace("T", " "),
          one.status,
          one.commit?.slice(0, 12) ?? "(rollback)",
          healthOf(one.rollback ?? one.deploy) ?? "",
        ]),
      ),
  }),
  command({
    name: "canary",
    summary: "Keep watching the health URL, and report its latency",
    examples: ["fmg canary", "fmg canary --polls 0 --interval 10"],
    operation: canary,
    flags: {
      polls: ["--polls <n>", "How many times to ask; 0 goes on until Ctrl-C (default: 5)"],
      interval: ["--interval <seconds>", "The pause between polls (default: 30)"],
    },
    showsProgress: true,
    render: ({ healthy, health_url, polls, failures, latency_ms: latency, cut_short }) => [
      `${healthy ? paint("green", "Healthy") : paint("red", "Not healthy")}: ${polls - failures} of ${
        count(polls, "poll")
      } of ${health_url} passed${cut_short ? ", before it was stopped" : ""}.`,
      latency &&
      `Latency: median ${latency.median} ms, p95 ${latency.p95} ms, from ${latency.min} to ${latency.max} ms.`,
      failures > 0 && next('"fmg deploy --rollback" undoes the last deploy.'),
    ],
  }),
];

function planView(plan: DeployPlan): Lines {
  const { command, rollback_command, health_url, proposals, commit, checks, obstacle } = plan;
  if (plan.status === "planned") {
    return paragraphs([
      "Nothing was run. This is what would be:",
      fields({
        commit: commit?.slice(0, 12),
        checks: checks?.join(", "),
        command: command && commandLine(command),
        health: health_url ?? "not checked",
        rollback: rollback_command ? commandLine(rollback_command) : "none",
      }),
    ], obstacle);
  }
  const setting = (key: string, words?: string[]) =>
    words && commandLine(["fmg", "config", "set", key, JSON.stringify(words)]);
  return paragraphs(
    `Nothing was deployed: no command is set${proposals.length === 0 ? ", and no platform was recognised" : ""}.`,
    ...proposals.map(({ platform, evidence, command, rollback_command }) => [
      `For ${paint("bold", platform)}, since there is ${evidence}:`,
      indent([setting("deploy.command", command), setting("deploy.rollback_command", rollback_command)]),
    ]),
    obstacle,
    next(
      proposals.length > 0
        ? "set one of these, with any words in capitals filled in, and deploy.health_url."
        : `${setting("deploy.command", ["./deploy.sh"])}, and set deploy.health_url.`,
    ),
  );
}

function deploymentView({ id: whole, status, commit, health_url, deploy, rollback }: Deployment): Lines {
  const isGood = status === (commit ? "deployed" : "rolled_back");
  const verdict = status === "rolled_back" && commit ? "The deploy failed, and was rolled back" : VERDICTS[status];
  const attemptView = (name: string, attempt: Attempt | null): Lines => {
    if (!attempt) return null;
    const { run, health } = attempt;
    return [
      checkRunView({ ...run, name, passed: run.exit_code === 0, stderr: "" }),
      run.stopped === "timeout" &&
      indent('It ran past deploy.timeout_seconds and was stopped. A server must start in the background, with "&".'),
      health &&
      `${health.healthy ? paint("green", "pass") : paint("red", "FAIL")}  ${health_url}: ${healthOf(attempt)}`,
      (run.exit_code !== 0 || health?.healthy === false) && indent(paint("dim", run.log)),
    ];
  };
  return paragraphs(
    [attemptView("deploy", deploy), attemptView("rollback", rollback)],
    `${paint(isGood ? "green" : "red", verdict)}: ${id(whole)}${commit ? `, commit ${commit.slice(0, 12)}` : ""}.`,
    status === "deployed" && health_url && next('"fmg canary" keeps watching.'),
    status === "cancelled" && next('deploy again, or run "fmg deploy --rollback".'),
  );
}

function healthOf(attempt: Attempt | null): string | undefined {
  const health = attempt?.health;
  return health ? health.problem ?? `status ${health.status} in ${health.latency_ms} ms` : undefined;
}
