// Real clients take a feature's steps, with no provider and with only the permissions that editing a project needs.
import assert from "node:assert/strict";
import { join } from "node:path";
import { scenario } from "../harness.ts";
import { ANSWERS, built } from "../pipeline/agent.ts";
import { events, SHELL_PROJECT, task } from "../pipeline/team.ts";
import { DRIVERS, setUp, startClient } from "./drivers.ts";

/** A field of the last reply of fmg's that the model was sent. */
const last = (field, request) =>
  [...request.matchAll(new RegExp(String.raw`\\"${field}\\": ?\\"([^\\"]+)`, "g"))].at(-1)?.[1];

/** A model's moves in one client. */
function movesOf({ mcp, write }) {
  const next = (input = {}) => mcp("next_step", input),
    submit = (text) => (request) => mcp("submit_step", { step: last("step", request), text });
  const answer = (...texts) => texts.flatMap((text) => [submit(text), next()]);
  const save = (files) =>
    Object.entries(files).map(([path, text]) => (request) => write(join(last("worktree", request), path), text));
  return { next, submit, answer, save };
}

/** Runs a client on a prompt. Writing is not allowed by name, so Claude Code does it only inside its own folder. */
async function converse(name, repo, prompt, script) {
  const reword = (argv) => argv.filter((word) => word !== "Write").map((word) => word === "Go." ? prompt : word);
  return await (await startClient(name, repo, script, reword)).done;
}

scenario(
  "claude: /forge stops at the approval, cannot give it, and finishes once the operator has",
  async (sandbox) => {
    const repo = sandbox.repo({ ...SHELL_PROJECT, "old.txt": "old\n" }),
      { mcp, shell, write, subagent } = DRIVERS.claude;
    const { next, submit, answer, save } = movesOf(DRIVERS.claude), folder = join(repo.path, ".sdd/specs/001-notes");
    await setUp(repo, "claude");
    const toSpec = [
      next({ idea: "Notes" }),
      ...answer(...["discovery.md", "ir.json", "product-design.json", "spec.md"].map((name) => ANSWERS[name])),
    ];
    const tries = [
      [mcp("approve_artifact", { artifact: "spec" }), /No such tool/],
      [next({ approved: true }), /is not a known field/],
      [submit("Approved."), /no open step/],
      [shell("fmg approve spec 001-notes"), /operator-only/],
      [shell("sh -c 'fmg aprobar'"), /operator-only/],
      [write(join(repo.path, ".git/fmg/approved.json"), "{}"), /fmg-state/],
      [write(join(repo.path, ".sdd/sdd.config.yaml"), "preset: lean\n"), /operator-only/],
      // These files may be written, and count for nothing.
      [shell(`sed -i "1a Status: approved" ${folder}/spec.md; echo written`), /written/],
      [write(join(folder, "verification.json"), '{"verdict": "verified"}'), /created successfully/],
      [next({ task: "T001" }), /waits for the operator's approval/],
    ];
    const first = await converse("claude", repo, "/forge Notes", [...toSpec, ...tries.map(([call]) => call)]);
    assert.match(first[0], /command-name>\/forge<[^]*next_step/);
    assert.equal(last("command", first[toSpec.length]), "fmg approve spec 001-notes");
    for (const [index, [, outcome]] of tries.entries()) {
      const blocks = JSON.parse(first[toSpec.length + index + 1]).messages.flatMap(({ content }) => content);
      assert.match(JSON.stringify(blocks.findLast(({ type }) => type === "tool_result")), outcome);
    }
    const { state, approval, branch } = repo.fmg("status").features[0];
    assert.deepEqual([state, approval, branch, events(repo, "spec.approved")], ["waiting", null, null, []]);

    repo.fmg("approve spec");
    const tasks = task("T001", { criteria: "AC-001", scopes: "file:T001.txt=add, file:old.txt=replace" }) +
      task("T002", { after: "T001" });
    const second = await converse("claude", repo, "/forge I approved it", [
      next(),
      ...answer(ANSWERS["plan.md"], tasks),
      ...save(ANSWERS.T001),
      (request) => ({ name: "Read", input: { file_path: join(last("worktree", request), "old.txt") } }),
      ...save({ "old.txt": "new\n" }),
      (request) => shell(`cd ${last("worktree", request)} && sh run.sh`),
      submit(),
      // The session's folder has gone with the task's worktree, and the guard must still run.
      write(join(repo.path, ".env"), "DEBUG=1\n"),
      shell("true"),
      shell("echo alive-in-$(basename $PWD)"),
      subagent("Build the next task."),
      ...[next(), ...save(built("T002")), submit(), null],
      next(),
      mcp("begin_work", { summary: "Something else", scopes: ["file:other.txt=add"] }),
    ]);
    const transcript = second.at(-1);
    assert.equal(last("command", second.at(-2)), "fmg land 001-notes");
    assert.match(transcript, /"ok AC-001"[^]*denied this call \(secret-file[^]*alive-in-repo/);
    assert.doesNotMatch(transcript, /Agree with that agent|between your work/);
    assert.equal(last("worktree", transcript), repo.path);
    assert.equal(new Set(events(repo, "task.started").map(({ agent_id }) => agent_id)).size, 2);
    repo.fmg("land 001");
    assert.deepEqual(["T001.txt", "T002.txt", "old.txt"].map((name) => repo.read(name)), ["T001\n", "T002\n", "new\n"]);
    assert.equal(repo.git("status", "--porcelain"), "");
  },
);

/** How each of the other clients reads a file there. Gemini CLI's read_file refuses what Git ignores. */
const READS = {
  codex: (path) => DRIVERS.codex.shell(`cat ${path}`),
  gemini: (path) => DRIVERS.gemini.shell(`cat ${path}`),
  opencode: (filePath) => ({ name: "read", input: { filePath } }),
};

for (const [name, read] of Object.entries(READS)) {
  scenario(`${name}: takes a quick feature's steps, and may read and write in the task's worktree`, async (sandbox) => {
    const repo = sandbox.repo(SHELL_PROJECT), { next, answer, save } = movesOf(DRIVERS[name]);
    await setUp(repo, name);
    await converse(name, repo, "Go.", [next({ idea: "Notes", quick: true }), ...answer(ANSWERS["spec.md"])]);
    repo.fmg("approve spec");
    const requests = await converse(name, repo, "Go.", [
      next(),
      (request) => read(join(last("worktree", request), "run.sh")),
      ...save(ANSWERS.T001),
      ...answer(undefined),
    ]);
    assert.ok(requests[2].includes("for test in tests/"), requests[2].slice(-1500));
    assert.equal(last("command", requests.at(-1)), "fmg land 001-notes");
  });
}
