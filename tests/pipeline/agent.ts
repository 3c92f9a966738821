// A stand-in for the user's own agent: it takes steps over MCP, and answers each from a script.
import assert from "node:assert/strict";
import { Place } from "../harness.ts";
import { SHELL_PROJECT, SMALL_FEATURE, task } from "./team.ts";

/** The files with which a task passes, with a test of `criterion` if one is given. */
export function built(id, criterion) {
  return {
    [`${id}.txt`]: `${id}\n`,
    ...criterion && { [`tests/${id}.sh`]: `test -f ${id}.txt && echo ok ${criterion}\n` },
  };
}

/** The answer to each step of the smallest feature, by the step's name or kind. */
export const ANSWERS = { ...SMALL_FEATURE, T001: built("T001", "AC-001") };

/** T002 and T003 can run at once after T001, and T004 shares a file with T002. */
export const FOUR_TASKS = {
  "tasks.md": task("T001", { criteria: "AC-001" }) + task("T002", { after: "T001", size: "L" }) +
    task("T003", { after: "T001" }) + task("T004", { after: "T001", scopes: "file:T002.txt=extend", size: "S" }),
  "T002": built("T002"),
  "T003": built("T003"),
  "T004": { "T002.txt": "T002\nT004\n" },
};

/** Connects an agent with a server of its own. `seen` holds every step that it has answered. */
export async function agentIn(repo, script = {}) {
  const mcp = await repo.mcp(), answers = { ...ANSWERS, ...script }, seen = [];
  const next = (input) => mcp.call("next_step", input), submit = (input) => mcp.call("submit_step", input);
  const worktreeOf = (step) => new Place(repo.sandbox, step.worktree);
  function answer(step, given = answers[step.name] ?? answers[step.kind]) {
    seen.push(step);
    if (step.kind !== "task") return submit({ step: step.step, text: given });
    worktreeOf(step).write(given);
    return submit({ step: step.step });
  }
  async function accept(step, given) {
    const verdict = await answer(step, given);
    assert.equal(verdict.status, "accepted", JSON.stringify(verdict));
    return verdict;
  }
  /** Answers steps until there is none, which must be because of `status`. */
  async function until(status, input = {}) {
    for (let count = 0; count < 30; count++) {
      const step = await next(input);
      if (step.status !== "work") return assert.equal(step.status, status, JSON.stringify(step)), step;
      await accept(step);
    }
    assert.fail("the steps do not end");
  }
  return { ...mcp, seen, next, submit, answer, accept, until, worktreeOf };
}

/** A repository with no provider, and an agent whose spec the operator has approved. */
export async function approvedInClient(sandbox, script, files = {}) {
  const repo = sandbox.repo({ ...SHELL_PROJECT, ...files });
  repo.fmg("init");
  const agent = await agentIn(repo, script);
  await agent.until("waiting", { idea: "Notes" });
  return { repo, agent, feature: repo.fmg("approve spec") };
}

/** Like {@link approvedInClient}, with {@link FOUR_TASKS} of which the first is built. */
export async function midBuild(sandbox, files) {
  const started = await approvedInClient(sandbox, FOUR_TASKS, files);
  await started.agent.until("reached", { until: "tasks" });
  await started.agent.until("reached", { task: "T001" });
  return started;
}
