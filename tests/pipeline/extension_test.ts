import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { scenario } from "../harness.ts";
import { configure, KEY } from "../workers/rig.ts";
import { agentIn, approvedInClient, built } from "./agent.ts";
import { approved, artifact, ask, reach, SHELL_PROJECT, SMALL_FEATURE, stubbed, team } from "./team.ts";

const NAMES = "antes_descubrir.sh after_ir ANTES_ESPECIFICAR.sh después_especificar.sh before-plan.sh after_tasks.sh " +
  "antes_implementar.sh antes_cada_tarea.sh despues_cada_tarea.sh after_code.sh before_verify.sh despues_verificar.sh";

const IN_ORDER = [
  ...["before discovery", "after ir", "before spec", "after spec", "before plan", "after tasks", "before code"]
    .map((moment) => `${moment} 001-notes repo`),
  ...["before", "after"].map((when) => `${when} task T001 001-notes-T001`),
  ...["after code", "before verify", "after verify"].map((moment) => `${moment} 001-notes repo`),
];

const DRIVES = {
  async "a run"(repo) {
    await team(repo, SMALL_FEATURE);
    await approved(repo);
    await reach("done", repo, "resume");
  },
  async "a client"(repo) {
    const agent = await agentIn(repo);
    await agent.next({ idea: "Notes" });
    await agent.until("waiting");
    repo.fmg("approve spec");
    await agent.until("done");
  },
  async "a client and then a run"(repo) {
    const agent = await agentIn(repo);
    await agent.until("waiting", { idea: "Notes" });
    repo.fmg("approve spec");
    await agent.until("reached", { until: "tasks" });
    await agent.submit({ step: (await agent.next({})).step, release: true });
    await team(repo, SMALL_FEATURE);
    await reach("done", repo, "resume");
  },
};

for (const [who, drive] of Object.entries(DRIVES)) {
  scenario(`each hook runs once and in order for ${who}`, async (sandbox) => {
    const log = join(sandbox.path, "log"),
      script = `\ufeff#!/bin/sh\r\necho $FMG_HOOK $FMG_STAGE $1 \${PWD##*/} >>${log}\r\n`;
    const hooks = Object.fromEntries(
      `${NAMES} before_spec.sh.bak`.split(" ").map((name) => [`.sdd/hooks/${name}`, script]),
    );
    const repo = sandbox.repo({ ...SHELL_PROJECT, ...hooks });
    repo.fmg("init");
    assert.equal(repo.fmg("trust").hooks.length, IN_ORDER.length);
    await drive(repo);
    assert.deepEqual(fs.readFileSync(log, "utf8").trim().split("\n"), IN_ORDER);
  });
}

scenario("a hook waits for trust, and one that fails stops its stage with its output", async (sandbox) => {
  const mark = join(sandbox.path, "ran"), hook = ".sdd/hooks/before_spec.sh";
  const repo = stubbed(sandbox, {
    [hook]: `touch ${mark}; echo "no ticket $ANTHROPIC_API_KEY"; exit 3\n`,
    ".sdd/hooks/before_sepc.sh": "",
  });
  sandbox.env.ANTHROPIC_API_KEY = KEY;
  assert.match(repo.refuses("FORBIDDEN", "run Notes"), /before_spec\.sh is new or has changed.*fmg trust/);
  repo.refuses("FORBIDDEN", "step next");
  assert.match(repo.run("trust --dry-run").stdout, /before_spec\.sh, not trusted[^]*before_sepc\.sh never runs/);
  assert.ok(!fs.existsSync(mark));
  repo.fmg("trust");
  for (const line of ["resume", "step next"]) {
    assert.match(repo.refuses("CHECK_FAILED", line), /exit code 3\.\nno ticket$/);
  }
  assert.ok(!fs.existsSync(join(repo.path, ".sdd/specs/001-notes/spec.md")));

  repo.write({ [hook]: "yes\n" }).refuses("FORBIDDEN", "resume");
  configure(repo, { "hooks.timeout_seconds": 1 }).fmg("trust");
  const message = repo.refuses("CHECK_FAILED", "resume");
  assert.ok(message.includes("timed out after 1 s") && message.length < 9000);

  const files = {
    [hook]: "true\n",
    ".sdd/hooks/after_spec.sh": "echo offline; false\n",
    ".sdd/hooks/before_task.sh": 'test "$1" != T002\n',
  };
  repo.write(files).fmg("trust");
  assert.match(
    (await reach("spec", repo, "resume")).warnings.at(-1),
    /after_spec\.sh failed with exit code 1\.\noffline/,
  );
  repo.fmg("approve spec");
  const { tasks, failure } = (await ask(repo, "resume")).data;
  assert.deepEqual(tasks.map(({ state }) => state), ["done", "failed", "done"]);
  assert.match(failure.tasks.T002, /before_task\.sh failed/);
  assert.match(repo.json("step next --task T002").data.problems[0], /before_task\.sh failed/);
});

scenario("a template shapes its own job's brief, in both modes", async (sandbox) => {
  const templates = {
    "Spec-Template.md": "\ufeff## Rollout\r\n",
    "tareas.md": "Name the owner.",
    "task.md": "Log in JSON.",
  };
  const files = Object.fromEntries(Object.entries(templates).map(([name, text]) => [`.sdd/templates/${name}`, text]));
  const { repo, agent } = await approvedInClient(sandbox, {}, files),
    templateIn = (text) => /<template>(?:\n|\\n)([^\n\\]*)/.exec(text)?.[1];
  assert.deepEqual(agent.seen.map(({ instructions }) => templateIn(instructions)), [
    undefined,
    undefined,
    undefined,
    "## Rollout",
  ]);
  const { asked } = await team(repo, SMALL_FEATURE);
  repo.write({ ".sdd/templates/plan.md": "One.", ".sdd/templates/plan-template.md": "Two." });
  assert.match((await ask(repo, "resume")).error.message, /is one for the same job/);
  repo.write({ ".sdd/templates/plan.md": null });
  await reach("done", repo, "resume");
  assert.deepEqual(Object.values(asked).map(([{ text }]) => templateIn(text)), [
    "Two.",
    "Name the owner.",
    "Log in JSON.",
  ]);
});

scenario("verification remarks on what the feature has made too long, and on nothing else", async (sandbox) => {
  const fn = (name, lines) => `export function ${name}() {\n${"  step();\n".repeat(lines - 2)}}\n`;
  const before = { "old.js": fn("same", 8) + fn("grown", 6) + fn("cut", 9), "from.js": fn("moved", 30) };
  const after = {
    "old.js": fn("same", 8) + fn("grown", 7) + fn("cut", 7),
    ...{ "from.js": null, "to.js": before["from.js"], "data.json": "[\n".repeat(99) },
    "new.py": `class Cart:\n  def total(self):\n${"    step()\n".repeat(20)}`,
    "fits.js": fn("fits", 5),
  };
  const { repo, agent, feature } = await approvedInClient(
    sandbox,
    { T001: { ...built("T001", "AC-001"), ...after } },
    before,
  );
  configure(repo, { "quality.max_function_lines": 5, "quality.max_file_lines": 20, "roles.reviewer.active": true });
  const expected = [
    "Cart::total at new.py:2 has 21 lines, and quality.max_function_lines is 5.",
    "grown at old.js:9 has 7 lines, and quality.max_function_lines is 5.",
    "new.py has 22 lines, and quality.max_file_lines is 20.",
  ];
  assert.deepEqual((await agent.until("done")).warnings, expected);
  assert.ok(agent.seen.at(-1).instructions.includes(expected[0]));
  assert.equal(JSON.parse(repo.read(artifact(feature, "verification.json"))).oversize.length, 3);
});
