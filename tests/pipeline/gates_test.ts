import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { scenario } from "../harness.ts";
import { Worker } from "../work.ts";
import { approved, artifact, ask, reach, SHELL_PROJECT, SMALL_FEATURE, task, team, writes } from "./team.ts";

async function project(sandbox, script, config, files) {
  const repo = sandbox.repo({ ...SHELL_PROJECT, ...files }),
    model = await team(repo, { ...SMALL_FEATURE, ...script }, { config });
  return { repo, ...model };
}

function states({ data }) {
  return data.tasks.map(({ state }) => state);
}

scenario(
  "words are not work: a task without a diff or with a red check fails, and blocks only its dependents",
  async (sandbox) => {
    const { repo, asked } = await project(sandbox, {
      "tasks.md": task("T001", { criteria: "AC-001" }) + task("T002", { after: "T001" }) + task("T003"),
      "T001": [
        "I have implemented everything, and all tests pass.",
        writes({ "tests/notes.sh": "echo the shelf is empty; exit 1\n" }),
        {
          calls: [
            { name: "shell", input: { command: "rm tests/notes.sh" } },
            ...writes({ ".sdd/notes.md": "x" }).calls,
          ],
        },
        { calls: [{ name: "delete_file", input: { path: ".sdd/notes.md" } }, ...SMALL_FEATURE.T001.calls] },
      ],
      "T002": writes({ "T002.txt": "2\n" }),
      "T003": writes({ "T003.txt": "3\n" }),
    });
    const { id } = await approved(repo), failed = await ask(repo, "resume");
    assert.deepEqual([failed.exit, failed.data.stage, ...states(failed)], [1, "code", "failed", "blocked", "done"]);
    assert.match(asked.T001[1].text, /No file was changed/);
    assert.match(asked.T001[2].text, /exit code 1.*the shelf is empty/);
    assert.match(failed.data.failure.tasks.T001, /may not change anything in \.sdd/);
    assert.match(failed.data.failure.tasks.T001, /\nIts builder said: Done\.$/);
    assert.deepEqual([asked.T001.length, asked.T002], [3, undefined]);
    repo.refuses("INVALID_TRANSITION", `land ${id}`);
    await reach("done", repo, "resume");
    assert.equal(asked.T003.length, 1);
  },
);

scenario(
  "a task that needs no change lands with its reason, unless a criterion still lacks a test",
  async (sandbox) => {
    const { repo, asked } = await project(sandbox, {
      "tasks.md": task("T001", { criteria: "AC-001" }) + task("T002", { after: "T001", criteria: "AC-001" }) +
        task("T003", { after: "T002" }),
      "T001": ["No changes: it works already.", SMALL_FEATURE.T001],
      "T002": ["I made no changes: my tools failed.", "I ran the tests.\n\n**No changes:** T001 did it all."],
      "T003": writes({ "T003.txt": "3\n" }),
    });
    const { id } = await approved(repo), done = await reach("done", repo, "resume");
    assert.match(asked.T001[1].text, /no test of AC-001 yet/);
    assert.deepEqual([asked.T002.length, done.warnings], [2, [
      "T002 changed no file. Its builder said: T001 did it all.",
    ]]);
    repo.fmg(`land ${id}`);
    assert.equal(repo.read("T003.txt"), "3\n");
  },
);

scenario("output that stays invalid stops the run, with nothing stored", async (sandbox) => {
  const { repo, asked } = await project(sandbox, { "spec.md": "Sure, I can help with that!" });
  const { error, exit } = await ask(repo, "run --quick Notes");
  assert.deepEqual([exit, error.code, asked["spec.md"].length], [1, "WORKER_FAILED", 3]);
  assert.ok(asked["spec.md"].every(({ tools }) => !tools.includes("write_file")));
  assert.deepEqual([fs.existsSync(join(repo.path, ".sdd/specs")), repo.fmg("status").features[0].state], [
    false,
    "failed",
  ]);
});

scenario(
  "open questions become assumptions, and a command that the spec lacks waits for confirmation",
  async (sandbox) => {
    const questions = [{ question: "Who may read?", assumption: "Anyone may read notes." }],
      marker = join(sandbox.path, "ran");
    const { repo } = await project(sandbox, {
      "ir.json": JSON.stringify({ ...JSON.parse(SMALL_FEATURE["ir.json"]), questions }),
      "plan.md":
        `# Plan\n\nAdd notes.\n\n## Checks\n\n- test: \`sh run.sh\`\n- extra: \`echo $FMG_WORKER > ${marker}\``,
    });
    const feature = await approved(repo);
    assert.match(repo.read(artifact(feature, "spec.md")), /## Assumptions\n\n- Anyone may read notes\.\n$/);
    assert.equal((await reach("plan", repo, "resume")).state, "waiting");
    assert.match(repo.run("resume").stdout, /extra: sh -c 'echo \$FMG_WORKER[^]*fmg approve plan/);
    assert.equal(fs.existsSync(marker), false);
    repo.fmg("approve plan");
    await reach("done", repo, "resume");
    assert.equal(fs.readFileSync(marker, "utf8"), "1\n");
    assert.deepEqual(repo.fmg("checks list").registry.checks, {});
  },
);

scenario("a criterion needs a test that a check really runs, or its own command", async (sandbox) => {
  const criteria = [
    "Untested.",
    "In a comment.",
    "Never run.",
    "Skipped.",
    "Verify: `test -f absent`",
    "Verify: `test -f T001.txt`",
  ];
  const { repo, asked } = await project(sandbox, {
    "spec.md": SMALL_FEATURE["spec.md"].replace(
      "notes.",
      `$&${criteria.map((text, at) => `\n- AC-00${at + 2}: ${text}`).join("")}`,
    ),
    "T001": writes({
      "T001.txt": "AC-002\n",
      "tests/notes.sh": "# AC-003\ntest -f T001.txt || echo AC-001 failed\necho 'ok AC-005 # SKIP'\n",
      "tests/unused/more.sh": "echo ok AC-004\n",
    }),
  }, { "pipeline.attempts": 1 });
  const feature = await approved(repo, "Notes", "--quick"), { exit, data } = await ask(repo, "resume");
  assert.deepEqual([exit, data.stage, data.state], [1, "code", "failed"]);
  const verification = JSON.parse(repo.read(artifact(feature, "verification.json")));
  assert.deepEqual(verification.criteria.map(({ evidence, problem }) => evidence?.proof ?? problem), [
    "broken test",
    "No new test has AC-002 in its name.",
    "No new test has AC-003 in its name.",
    "No check runs tests/unused/more.sh, which has the test of AC-004.",
    "A test of AC-005 is skipped.",
    'The check "Verify" (test -f absent) failed with exit code 1.',
    "command",
  ]);
  assert.equal(verification.verdict, "rejected");
  assert.match(asked.F001[0].text, /No check runs tests\/unused/);
});

scenario("low coverage and a blocking review go back to a builder", async (sandbox) => {
  const finding = { blocking: true, file: "T001.txt", problem: "It has no author." };
  const { repo, asked } = await project(
    sandbox,
    {
      "F001": writes({ "tests/base.sh": "echo 'TOTAL 10 1 90%'\n" }),
      "review": [JSON.stringify({ findings: [finding] }), SMALL_FEATURE.review],
      "F002": writes({ "T001.txt": "notes by ana\n" }),
    },
    { "roles.reviewer.active": true },
    { "tests/base.sh": "echo 'TOTAL 10 5 50%'\n" },
  );
  const feature = await approved(repo, "Notes", "--quick");
  await reach("done", repo, "resume");
  assert.match(asked.F001[0].text, /Coverage is 50%, below the minimum of 60%/);
  assert.match(asked.F002[0].text, /It has no author/);
  assert.match(asked.review[1].text, /\+notes by ana/);
  assert.deepEqual(JSON.parse(repo.read(artifact(feature, "verification.json"))).coverage, {
    percent: 90,
    minimum: 60,
  });
});

scenario("tasks that clash without having said so are merged by their worker", async (sandbox) => {
  const both = Promise.withResolvers(), list = (text) => writes({ "list.txt": text });
  const attempts = (id, more) => [
    async () => {
      if (asked.T001 && asked.T002) both.resolve();
      await both.promise;
      return { calls: [...list(`${id}\n`).calls, ...more] };
    },
    "I see no markers.",
    list("T001\nT002\n"),
  ];
  const { repo, asked } = await project(sandbox, {
    "tasks.md": task("T001", { criteria: "AC-001" }) + task("T002"),
    "T001": attempts("T001", SMALL_FEATURE.T001.calls),
    "T002": attempts("T002", []),
  });
  await approved(repo);
  const { branch } = await reach("done", repo, "resume"), later = asked.T001.length > 1 ? asked.T001 : asked.T002;
  assert.match(later[1].text, /left conflict markers in list.txt/);
  assert.match(later[2].text, /Conflict markers are left in list.txt/);
  assert.equal(repo.git("show", `${branch}:list.txt`), "T001\nT002");
});

scenario("a task that has a HIGH with another agent costs nothing until that is settled", async (sandbox) => {
  const { repo, asked } = await project(sandbox), ana = new Worker(repo, "ana", ["file:T001.txt=remove"]);
  await approved(repo);
  assert.match((await ask(repo, "resume")).data.failure.tasks.T001, /HIGH conflict cfl_/);
  assert.equal(asked.T001, undefined);
  ana.fmg(`work discard ${ana.intent} --agent ana --reason done`);
  await reach("done", repo, "resume");
});

scenario("a budget of a cent stops the run, and what was spent is kept", async (sandbox) => {
  const { repo, requests } = await project(sandbox);
  await approved(repo);
  const calls = requests.length, { spent_usd } = repo.fmg("status").spend;
  assert.ok(spent_usd > 0.01);
  sandbox.env.FORGE_BUDGET_USD = "0.01";
  const { exit, error } = await ask(repo, "resume");
  assert.deepEqual([exit, error.code, requests.length], [1, "BUDGET_EXHAUSTED", calls]);
  assert.deepEqual(repo.fmg("status").spend, { spent_usd, budget_usd: 0.01, calls });
  assert.equal(repo.fmg("logs usage").length, calls);
  delete sandbox.env.FORGE_BUDGET_USD;
  await reach("done", repo, "resume");
});

scenario(
  "a feature that its target has since broken does not land, until it is mended and verified again",
  async (sandbox) => {
    const { repo } = await project(
      sandbox,
      {
        "spec.md": SMALL_FEATURE["spec.md"].replace("run.sh", "tests/notes.sh"),
        "T001": writes({ "tests/notes.sh": "cat shelf.txt && echo ok AC-001\n" }),
      },
      undefined,
      { "shelf.txt": "shelf\n" },
    );
    const { id } = await approved(repo, "Notes", "--quick"), { branch } = await reach("done", repo, "resume");
    repo.git("mv", "shelf.txt", "rack.txt");
    repo.git("commit", "-qm", "Rename");
    const { exit, data } = repo.json(`land ${id}`);
    assert.deepEqual([exit, data.from === data.to, data.target_failure], [1, true, undefined]);
    assert.match(data.returned[0].check.stderr, /shelf.txt/);
    assert.match(data.returned[0].message, /Merge main into fmg\/001-notes/);

    const hand = sandbox.folder("hand");
    repo.git("worktree", "add", "-q", hand.path, branch);
    hand.git("merge", "-q", "--no-edit", "main");
    hand.commit({ "tests/notes.sh": "cat rack.txt && echo ok AC-001\n" });
    await reach("done", repo, "resume");
    repo.git("switch", "-qc", "elsewhere");
    assert.equal(repo.fmg(`land ${id}`).landed.length, 1);
    repo.git("switch", "-q", "main");
    assert.match(repo.read(artifact({ id }, "spec.md")), /^# Notes/);
  },
);

scenario(
  "an outage stops the run and shows in the status; after a reset it goes on, on each role's model",
  async (sandbox) => {
    const config = {
      "llm.retries": 0,
      "breaker.failures": 1,
      "roles.backend.active": false,
      "roles.frontend.model": "mine",
    };
    const { repo, asked } = await project(sandbox, { "T001": [{ status: 529 }, SMALL_FEATURE.T001] }, config);
    await approved(repo, "Notes", "--quick");
    assert.equal((await ask(repo, "resume")).error.code, "PROVIDER_ERROR");
    assert.equal((await ask(repo, "resume")).error.code, "BREAKER_OPEN");
    const { breaker, tasks } = repo.fmg("status");
    assert.deepEqual([breaker.state, tasks[0].state], ["open", "interrupted"]);
    repo.fmg("breaker reset");
    await reach("done", repo, "resume");
    assert.deepEqual(asked.T001.map(({ body }) => body.model), ["mine", "mine"]);
  },
);

scenario("a check that fails without the feature stops it before any task, and only once", async (sandbox) => {
  const { repo, asked } = await project(sandbox, {});
  repo.fmg("checks set lint -- no-such-linter");
  await approved(repo);
  assert.match(
    (await ask(repo, "resume")).error.message,
    /main fails "lint" by itself.*cannot start "no-such-linter"/s,
  );
  repo.fmg("checks set lint -- test -f T001.txt");
  assert.match(repo.refuses("CHECK_FAILED", "step next"), /main fails "lint" by itself/);
  assert.equal(asked.T001, undefined);
  await reach("done", repo, "resume");
  assert.equal(asked.T001.length, 1);
});

scenario("the draft of a worker that was killed is not committed", async (sandbox) => {
  const drafts = writes({ "tests/notes.sh.fmg-4242.tmp": "half", "sample.2024.tmp": "meant" });
  const { repo } = await project(sandbox, { T001: { calls: [...SMALL_FEATURE.T001.calls, ...drafts.calls] } });
  await approved(repo);
  const { branch } = await reach("done", repo, "resume");
  assert.deepEqual(repo.git("ls-tree", "-r", "--name-only", branch).match(/.*\.tmp/g), ["sample.2024.tmp"]);
});
