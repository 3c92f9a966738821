import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { splitToFit } from "../../core/pipeline/client/issued_step.ts";
import { eventually, FMG, Place, scenario } from "../harness.ts";
import { configure } from "../workers/rig.ts";
import { agentIn, ANSWERS, approvedInClient, built, FOUR_TASKS, midBuild } from "./agent.ts";
import { artifact, ask, edit, events, reach, SHELL_PROJECT, SMALL_FEATURE, team, writes } from "./team.ts";

const states = (repo) => repo.fmg("status").features[0].tasks.map(({ state }) => state);

scenario("an agent takes a feature from an idea to verified code, with no provider", async (sandbox) => {
  const repo = configure(sandbox.repo(SHELL_PROJECT), { preset: "startup", "pipeline.numbering": "sequential" });
  repo.fmg("init");
  const agent = await agentIn(repo), { tools } = await agent.client.listTools();
  assert.ok(JSON.stringify(tools.filter(({ name }) => name.endsWith("_step"))).length <= 1300);
  await agent.refuses("NOT_FOUND", "next_step", {});
  await agent.until("reached", { idea: "Notes", until: "design" });

  const spec = await agent.next({});
  assert.deepEqual([spec.name, spec.role, spec.format, spec.parts], ["spec.md", "architect", "markdown", 1]);
  assert.equal(agent.worktreeOf(spec).read("run.sh"), SHELL_PROJECT["run.sh"]);
  assert.match((await agent.answer(spec, "# Notes\n\nNothing to test.")).problem, /it has no criteria/);
  await agent.refuses("INVALID_INPUT", "submit_step", { step: spec.step });
  await agent.accept(spec);
  await agent.refuses("NOT_FOUND", "submit_step", { step: spec.step, text: ANSWERS["spec.md"] });

  const waiting = await agent.until("waiting", { until: "spec" });
  assert.deepEqual([waiting.command, waiting.confirms], ["fmg approve spec 001-notes", ["sh run.sh"]]);
  await agent.until("waiting", { task: "T001" });
  await assert.rejects(agent.raw("approve_artifact", {}), /no tool/);
  repo.fmg("approve spec");
  await agent.refuses("INVALID_TRANSITION", "next_step", { task: "T001" });
  assert.equal((await agent.until("waiting")).command, "fmg approve plan 001-notes");
  repo.fmg("approve plan");
  await agent.until("reached", { until: "code" });
  assert.equal((await agent.until("done")).command, "fmg land 001-notes");

  const names =
    "discovery.md ir.json product-design.json spec.md spec.md critic plan.md tasks.md T001 reviewer security";
  assert.equal(agent.seen.map(({ name }) => name).join(" "), names);
  assert.match(agent.seen[6].instructions, /From the critic:\nKeep it small/);
  assert.ok(agent.seen[8].worktree.startsWith(`${repo.path}/`), "a client may write only inside its own folder");
  const verification = JSON.parse(repo.read(artifact({ id: "001-notes" }, "verification.json")));
  assert.deepEqual([verification.provider, verification.reviews.length], ["client", 2]);
  assert.deepEqual(
    events(repo, "feature.stage").map(({ to }) => to).join(" "),
    "discovery ir design spec plan tasks code done",
  );
  repo.commit({ ".gitattributes": "" });
  repo.fmg("land 001");
  assert.deepEqual([repo.read("T001.txt"), repo.git("status", "--porcelain")], ["T001\n", ""]);
  assert.deepEqual(fs.readdirSync(join(repo.path, ".fmg/worktrees")), [".gitignore"]);
  await agent.until("ended");
});

scenario("a task is gated as the runner's is, and fails when its tries are used up", async (sandbox) => {
  const { repo, agent } = await approvedInClient(sandbox);
  await agent.until("reached", { until: "tasks" });
  const step = await agent.next({});
  assert.match((await agent.answer(step, {})).problem, /No file was changed/);
  assert.match(
    (await agent.answer(step, { ".sdd/constitution.md": "# Mine\n" })).problem,
    /may not change anything in \.sdd/,
  );
  const last = await agent.answer(step, { ".sdd": null, "tests/red.sh": "echo broken; false\n" });
  assert.deepEqual([last.status, states(repo)], ["failed", ["failed"]]);
  assert.match((await agent.until("failed")).problems[0], /T001: The check "test"[^]*broken/);
  const again = await agent.next({ task: "1" });
  assert.match(again.instructions, /<problem>\nThe check "test"/);
  // It lands without a test of its criterion, which verification then asks for.
  await agent.accept(again, { "tests/red.sh": null, "T001.txt": "T001\n" });
  const fix = await agent.next({});
  assert.deepEqual([fix.name, fix.role], ["F001", "tester"]);
  assert.equal((await agent.next({})).status, "busy");
  assert.deepEqual(states(repo), ["done", "running"]);
  await agent.accept(fix, built("T001", "AC-001"));
  await agent.until("done");
  assert.deepEqual(repo.fmg("status").tasks.map(({ id, state }) => `${id} ${state}`), ["T001 done", "F001 done"]);
});

scenario("a client's task may change nothing, if it says why", async (sandbox) => {
  const { repo, agent } = await midBuild(sandbox), { step } = await agent.next({ task: "T003" });
  assert.equal((await agent.submit({ step, text: "Done." })).status, "refused");
  assert.equal((await agent.submit({ step, text: "No changes: it only runs the tests." })).status, "accepted");
  assert.deepEqual(states(repo), ["done", "pending", "done", "pending"]);
});

scenario("a fix that cannot land, and fixes that do not help, both come to an end", async (sandbox) => {
  const { repo, agent } = await approvedInClient(sandbox, { T001: built("T001") });
  configure(repo, { "pipeline.attempts": 1, "pipeline.repairs": 1 });
  await agent.until("reached", { until: "code" });
  assert.equal((await agent.answer(await agent.next({}), {})).status, "failed");
  assert.match((await agent.until("failed")).problems[0], /^F001: No file was changed/);
  await agent.accept(await agent.next({ task: "F001" }), { "other.txt": "no test\n" });
  assert.match((await agent.until("failed")).problems[0], /^AC-001 is unverified/);
  const again = await agent.next({});
  await agent.submit({ step: again.step, release: true });
  await team(repo, { F002: writes(built("T001", "AC-001")) });
  await reach("done", repo, "resume");
});

scenario(
  "a client works in a repository with no commit, and cancelling leaves nothing in its folder",
  async (sandbox) => {
    const repo = sandbox.repo(null);
    repo.fmg("init");
    const agent = await agentIn(repo);
    await agent.until("waiting", { idea: "Notes", quick: true });
    repo.fmg("approve spec");
    const step = await agent.next({}), before = repo.sql("SELECT count(*) AS n FROM events")[0].n;
    assert.equal(repo.git("status", "--porcelain"), "?? .sdd/");
    await agent.until("busy");
    assert.equal(repo.sql("SELECT count(*) AS n FROM events")[0].n, before, "asking changes nothing");
    repo.fmg("cancel");
    assert.deepEqual([fs.existsSync(step.worktree), repo.git("worktree", "list").split("\n").length], [false, 1]);
    await agent.refuses("NOT_FOUND", "submit_step", { step: step.step });
    await agent.until("ended");
  },
);

scenario("a command that an agent adds does not run until the operator has approved it", async (sandbox) => {
  const { repo, agent, feature } = await approvedInClient(sandbox), mark = join(sandbox.path, "ran");
  await agent.until("reached", { until: "tasks" });
  const step = await agent.next({});
  edit(repo, feature, "plan.md", (plan) => `${plan}\n## Checks\n\n- more: \`touch ${mark}\`\n`);
  assert.equal((await agent.answer(step)).status, "waiting");
  assert.ok((await agent.until("waiting")).confirms.includes(`touch ${mark}`));
  assert.ok(!fs.existsSync(mark));
  repo.fmg("approve plan");
  await agent.accept(await agent.next({}), "No changes");
  await agent.accept(step);
  assert.ok(fs.existsSync(mark));
  assert.match(repo.exec(FMG, ["step", "next"], { env: { FMG_WORKER: "1" } }).stderr, /FORBIDDEN/);
});

scenario("agents that ask at once get different tasks, and an abandoned one comes back", async (sandbox) => {
  const { repo, agent } = await midBuild(sandbox), other = await agentIn(repo, FOUR_TASKS);
  const replies = await Promise.all([agent.next({}), other.next({}), agent.next({}), other.next({})]);
  assert.deepEqual(replies.map(({ name, status }) => name ?? status).sort(), ["T002", "T003", "busy", "busy"]);
  assert.deepEqual(states(repo), ["done", "running", "running", "pending"]);
  assert.equal((await agent.next({ task: "T004" })).status, "busy");
  await agent.refuses("NOT_FOUND", "next_step", { task: "T009" });
  const [second, third] = ["T002", "T003"].map((id) => replies.find(({ name }) => name === id));
  await Promise.all([agent.accept(second), other.accept(third)]);

  const begun = await other.next({});
  other.worktreeOf(begun).write({ "T002.txt": "half\n" });
  process.kill(other.pid, "SIGKILL");
  await eventually(() => states(repo)[3] === "interrupted");
  const resumed = await agent.next({});
  assert.deepEqual([resumed.name, agent.worktreeOf(resumed).read("T002.txt")], ["T004", "half\n"]);
  await agent.refuses("STATE_RACE", "submit_step", { step: begun.step });
  await agent.accept(resumed);
  await agent.until("done");
  assert.deepEqual(events(repo, "task.released").map(({ task }) => task), ["T004"]);
});

scenario("the command line takes steps too, and its hold ends with the lease", (sandbox) => {
  const repo = sandbox.repo(SHELL_PROJECT), spec = repo.fmg("step next --quick Notes");
  const text = `\ufeff${SMALL_FEATURE["spec.md"]}\n\nSplit at \\n.`.replaceAll("\n", "\r\n");
  assert.equal(repo.exec(FMG, ["step", "submit", spec.step, "--from", "-"], { input: text }).code, 0);
  assert.match(repo.run("approve spec").stdout, /tell your agent to go on/);
  assert.match(repo.run("step next").stdout, /^Split at \\n\.$[^]*run: fmg step submit 001-notes\/T001@\w+$/m);
  assert.equal(repo.fmg("step next").status, "busy");
  repo.sql(`UPDATE features SET body = json_set(body, '$.holds.T001.seen_at', '2000-01-01T00:00:00.000Z')`);
  const step = repo.fmg("step next");
  assert.equal(repo.json(`step submit ${step.step}`).exit, 1);
  repo.fmg("pause");
  fs.writeFileSync(join(step.worktree, "tests/a.sh"), "echo ok AC-001\n");
  new Place(sandbox, step.worktree).fmg(`step submit ${step.step}`);
  assert.equal(repo.fmg("step next").command, "fmg resume 001-notes");
  assert.equal(repo.fmg("resume").state, "ready");
  assert.equal(repo.fmg("step next").status, "done");
});

scenario("a run keeps clear of a client's task, and goes on with it once it is released", async (sandbox) => {
  const { repo, agent } = await midBuild(sandbox), step = await agent.next({ task: "T002" });
  agent.worktreeOf(step).write({ "begun.txt": "by the client\n" });
  const { asked } = await team(repo, {
    T002: writes(built("T002")),
    T003: writes(built("T003")),
    T004: writes(FOUR_TASKS.T004),
  });
  const { held } = await reach("code", repo, "resume");
  assert.deepEqual([Object.keys(asked), states(repo)], [["T003"], ["done", "running", "done", "pending"]]);
  repo.fmg(`step release ${held[0].step}`);
  const { branch } = await reach("done", repo, "resume");
  assert.equal(repo.git("show", `${branch}:begun.txt`), "by the client");
  assert.ok(!fs.existsSync(step.worktree));
});

scenario("a client lands its task beside a run, and takes over the files of a run that is killed", async (sandbox) => {
  const { repo, agent } = await midBuild(sandbox), step = await agent.next({ task: "T002" });
  const shell = { name: "shell", input: { command: "echo by the run >begun.txt; sleep 60" } };
  await team(repo, { T003: { calls: [shell] } });
  const run = repo.start("resume");
  await eventually(() => fs.globSync(`${sandbox.env.HOME}/.cache/fmg/features/*/*/*/begun.txt`).length > 0);
  assert.equal((await agent.next({})).status, "busy");
  await agent.accept(step);
  run.child.kill("SIGKILL");
  await run.done;
  const taken = await agent.next({});
  assert.deepEqual([taken.name, taken.ready], ["T003", ["T004"]]);
  assert.ok(taken.worktree.startsWith(`${repo.path}/`));
  assert.equal(repo.fmg("agent list").find(({ name }) => name.endsWith("T003")).worktree, taken.worktree);
  assert.equal(agent.worktreeOf(taken).git("status", "--porcelain"), "?? begun.txt");
  await agent.accept(taken);
  await agent.until("done");
  assert.equal(repo.git("show", "fmg/001-notes:begun.txt"), "by the run");
});

scenario("advice passes from a client to a run, and an overtaken step is refused", async (sandbox) => {
  const { repo, agent } = await approvedInClient(sandbox);
  configure(repo, { preset: "startup" });
  await agent.accept(await agent.next({}), "Mind the order.");
  const plan = await agent.next({}), { asked } = await team(repo, SMALL_FEATURE, { config: { preset: "startup" } });
  assert.equal((await ask(repo, "resume")).data.state, "waiting");
  assert.deepEqual(Object.keys(asked), ["plan.md"]);
  assert.match(asked["plan.md"][0].text, /Mind the order/);
  await agent.refuses("STATE_RACE", "submit_step", { step: plan.step, text: "# Plan\n\nAnother." });
});

scenario("long instructions come whole, in parts that the reply limit does not cut", async (sandbox) => {
  const prose = Array.from({ length: 1500 }, (_, line) => `Línea ${line}: "日本語" \\ of the goal.`).join("\n");
  const { agent } = await approvedInClient(sandbox, {
    "spec.md": `${SMALL_FEATURE["spec.md"]}\n\n## Goal\n\n${prose}`,
  });
  const first = await agent.next({}), parts = [first];
  for (let part = 2; part <= first.parts; part++) parts.push(await agent.next({ step: first.step, part }));
  assert.ok(first.parts > 2 && /part 2/.test(first.next) && /submit_step/.test(parts.at(-1).next));
  assert.ok(parts.map(({ instructions }) => instructions).join("").includes(prose));
  await agent.refuses("INVALID_INPUT", "next_step", { step: first.step, part: first.parts + 1 });
});

scenario("checks that outlast a client's patience go on, and the same call picks up their result", async (sandbox) => {
  const { repo, agent } = await approvedInClient(sandbox),
    [log, go] = ["log", "go"].map((name) => join(sandbox.path, name));
  await agent.until("reached", { until: "tasks" });
  const step = await agent.next({}), slow = `echo run >>${log}; until test -f ${go}; do sleep 0.05; done\n`;
  configure(repo, { "pipeline.reply_seconds": 1 });
  assert.equal((await agent.answer(step, { "tests/slow.sh": `${slow}false\n` })).status, "busy");
  fs.writeFileSync(go, "");
  configure(repo, { "pipeline.reply_seconds": 60 });
  assert.equal((await agent.submit({ step: step.step })).status, "refused");
  assert.equal(fs.readFileSync(log, "utf8"), "run\n");
});

Deno.test("text is split into parts that fit and lose nothing", async () => {
  const texts = fc.array(
    fc.oneof(fc.string({ unit: "binary", maxLength: 300 }), fc.constantFrom("\n", "\u0001".repeat(200))),
  );
  await fc.assert(
    fc.property(texts, fc.integer({ min: 24, max: 500 }), (pieces, bytes) => {
      const parts = splitToFit(pieces.join(""), bytes);
      assert.equal(parts.join(""), pieces.join(""));
      assert.ok(parts.every((part) => Buffer.byteLength(JSON.stringify(part)) - 2 <= bytes));
    }),
    { seed: 7 },
  );
});
