import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { FMG, scenario } from "../harness.ts";
import { Worker } from "../work.ts";
import {
  approved,
  artifact,
  ask,
  edit,
  events,
  reach,
  SHELL_PROJECT,
  SMALL_FEATURE,
  stubbed,
  task,
  team,
  writes,
} from "./team.ts";

const FILES = ["discovery.md", "ir.json", "plan.md", "product-design.json", "spec.md", "tasks.md", "verification.json"];

scenario(
  "in an empty repository an idea waits at the spec, then becomes verified code that lands by name",
  async (sandbox) => {
    const repo = stubbed(sandbox, null);
    repo.refuses("NOT_FOUND", "approve spec");
    repo.refuses("NOT_FOUND", "resume");
    const waiting = repo.fmg("run", "Añadir: notes & 'tags' $(id)");
    assert.deepEqual([waiting.id, waiting.stage, waiting.branch], ["001-anadir-notes-tags-id", "spec", null]);
    assert.match(waiting.warnings[0], /stub/);
    for (const line of ["resume", "run"]) assert.equal(repo.fmg(line).state, "waiting");
    repo.refuses("INVALID_TRANSITION", `land ${waiting.id}`);
    assert.deepEqual([repo.git("for-each-ref"), repo.git("worktree", "list").split("\n").length], ["", 1]);

    assert.equal(repo.fmg("aprobar spec").approval.by, "test <test@example.invalid>");
    const done = repo.fmg("run --jobs 2");
    assert.deepEqual([done.stage, done.branch], ["done", `fmg/${done.id}`]);
    assert.deepEqual(fs.readdirSync(done.folder).sort(), FILES);
    assert.deepEqual([repo.git("branch", "--list", "main"), fs.readdirSync(repo.path).sort()], ["", [".git", ".sdd"]]);
    const { commit, criteria } = JSON.parse(repo.read(artifact(done, "verification.json")));
    assert.equal(commit, repo.git("rev-parse", done.branch));
    for (const { evidence } of criteria) {
      const [run] = repo.sql(`SELECT tree FROM validations WHERE body ->> 'id' = '${evidence.run}'`);
      assert.equal(run.tree, repo.git("rev-parse", `${commit}^{tree}`));
    }

    const status = repo.fmg("status");
    assert.deepEqual([status.stage, status.breaker.state, status.spend.spent_usd], ["done", "closed", 0]);
    assert.deepEqual(status.tasks.map(({ state }) => state), ["done", "done", "done"]);
    assert.match(repo.run("status").stdout, /\[done\][^]*T003 +done[^]*breaker is closed/);
    const logs = repo.run("logs --last 2 --jsonl").stdout.trim().split("\n").map((line) => JSON.parse(line));
    assert.deepEqual(new Set(logs.map(({ stream }) => stream)), new Set(["usage", "mutations", "events", "audit"]));
    assert.ok(logs.length === 8 && logs.every(({ at }) => Date.parse(at) > 0));
    assert.match(repo.run("logs mutations").stdout, /add .*T001\.txt/);

    assert.equal(repo.fmg(`land ${done.branch} --dry-run`).order.length, 1);
    repo.write({ [`fmg-stub/${done.id}/check.sh`]: "mine" }).refuses("CHECKOUT_BLOCKED", `land ${done.id}`);
    assert.equal(repo.write({ "fmg-stub": null }).git("branch", "--list", "main"), "");
    assert.equal(repo.fmg(`land ${done.branch}`).landed.length, 1);
    assert.equal(repo.git("status", "--porcelain"), "");
    assert.deepEqual(repo.git("ls-files", ".sdd").split("\n"), FILES.map((file) => artifact(done, file)));
    assert.equal(repo.exec("sh", [`fmg-stub/${done.id}/check.sh`]).code, 0);
    assert.equal(repo.fmg(`land ${done.id}`).already_landed.length, 1);
    assert.deepEqual([repo.fmg("resume").state, repo.fmg("checks list").registry.checks], ["landed", {}]);
    assert.ok(repo.fmg("events audit").valid);

    // The next feature's tests have the same ids as this one's, so the output alone proves nothing of them.
    const second = await approved(repo, "Notes again", "--quick");
    assert.equal(repo.fmg("resume").tasks.length, 1);
    assert.deepEqual(fs.readdirSync(second.folder).sort(), ["spec.md", "tasks.md", "verification.json"]);
    assert.equal(
      JSON.parse(repo.read(artifact(second, "verification.json"))).criteria[0].evidence.proof,
      "broken test",
    );
  },
);

scenario(
  "a feature leaves the checkout alone, stays in others' comparisons, and lands on a branch that moved",
  (sandbox) => {
    const repo = stubbed(sandbox, { "main.go": "package main\n", "notes.txt": "one\n" }),
      head = repo.git("rev-parse", "HEAD");
    repo.fmg("checks set build -- test -f main.go");
    repo.write({ "notes.txt": "mine\n" });
    assert.match(repo.fmg("run Notes").warnings[1], /does not see notes.txt/);
    repo.fmg("approve spec");
    const { id, branch } = repo.fmg("resume"), file = `fmg-stub/${id}/T001.txt`;
    assert.deepEqual([repo.git("rev-parse", "HEAD"), repo.git("status", "--porcelain")], [
      head,
      "M notes.txt\n?? .sdd/",
    ]);
    assert.deepEqual(repo.fmg("conflicts list"), []);

    const ana = new Worker(repo, "ana", [`file:${file}=remove`]);
    assert.equal(ana.high.length, 1);
    ana.write({ [file]: "other\n" });
    assert.match(repo.run("scan").stdout, new RegExp(`FM-M001[^]*${id}`));
    assert.match(repo.refuses("BLOCKING_CONFLICT", `land ${id}`), /HIGH/);
    ana.write({ "fmg-stub": null }).fmg(`intent amend ${ana.intent} --agent ana --scope file:ana.txt=add`);
    const accepted = ana.accepted();
    repo.refuses("INVALID_INPUT", `land ${accepted} --into ${branch}`);
    const plain = repo.fmg("land");
    assert.deepEqual([plain.landed.map(({ agent }) => agent), plain.warnings.length], [["ana"], 1]);

    // Neither a file of the user's in the way, nor an older spec that they committed, costs them anything.
    repo.write({ [file]: "mine\n" });
    repo.refuses("CHECKOUT_BLOCKED", `land ${id}`);
    assert.deepEqual([repo.fmg("land").landed, repo.read(file)], [[], "mine\n"]);
    repo.write({ "fmg-stub": null }).git("add", artifact({ id }, "discovery.md"));
    repo.git("commit", "-qm", "Keep the discovery");
    edit(repo, { id }, "discovery.md", (text) => `${text}More.\n`);
    assert.equal(repo.fmg(`land ${id}`).landed.length, 1);
    assert.deepEqual([repo.git("status", "--porcelain"), repo.read("ana.txt").length], ["M notes.txt", 36]);
    assert.match(repo.git("show", `main:${artifact({ id }, "discovery.md")}`), /More\.$/);
  },
);

scenario("approval is a person's, and holds for one text", async (sandbox) => {
  const repo = stubbed(sandbox), feature = repo.fmg("run Notes");
  const asWorker = repo.exec(FMG, ["approve", "spec"], { env: { FMG_WORKER: "1" } });
  assert.deepEqual([asWorker.code, /FORBIDDEN/.test(asWorker.stderr)], [1, true]);
  for (const command of ["fmg approve spec", "fmg --json aprobar spec"]) {
    assert.equal(repo.json("guard explain", command).data.verdict, "deny");
  }
  const { tools } = await (await repo.mcp()).client.listTools();
  assert.deepEqual(tools.filter(({ name }) => /approve|feature/.test(name)), []);
  repo.refuses("INVALID_INPUT", "config set pipeline.approve_spec false");
  repo.refuses("INVALID_TRANSITION", "approve plan");
  repo.refuses("STATE_RACE", "approve spec --sha256 0123");

  assert.equal(repo.fmg("reject spec --reason", "Notes need an author").state, "ready");
  repo.refuses("INVALID_TRANSITION", "approve spec");
  const { awaiting } = repo.fmg("resume");
  assert.match(repo.read(artifact(feature, "spec.md")), /Notes need an author/);
  repo.fmg(`approve spec --sha256 ${awaiting.sha256}`);
  assert.deepEqual(events(repo, "spec.approved").map(({ sha256 }) => sha256), [awaiting.sha256]);

  edit(repo, feature, "spec.md", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`);
  assert.equal(repo.fmg("status").stage, "plan");
  edit(repo, feature, "spec.md", (text) => `${text}Also tags.\n`);
  const voided = repo.fmg("resume");
  assert.deepEqual([voided.stage, voided.approval, voided.awaiting.edited, voided.branch], ["spec", null, true, null]);
  repo.write({ [artifact(feature, "spec.md")]: "# Notes\n" });
  for (const line of ["approve spec", "resume"]) {
    assert.match(repo.refuses("INVALID_INPUT", line), /spec.md: it has no criteria/);
  }
  assert.equal(repo.read(artifact(feature, "spec.md")), "# Notes\n");
  repo.write({ [artifact(feature, "spec.md")]: null }).refuses("INVALID_TRANSITION", "approve spec");
});

scenario(
  "an amended spec reopens only the tasks that it affects, and no file can claim that work is done",
  async (sandbox) => {
    const repo = stubbed(sandbox),
      feature = await approved(repo),
      started = () => events(repo, "task.started").map(({ task }) => task);
    repo.fmg("resume");
    edit(
      repo,
      feature,
      "spec.md",
      (text) => `${text.replace("its main path", "every path")}\n- AC-004: It has tags.\n`,
    );
    repo.refuses("INVALID_TRANSITION", `land ${feature.id}`);
    assert.equal(repo.fmg("resume").stage, "spec");
    repo.fmg("approve spec");
    const { branch } = await reach("done", repo, "resume");
    assert.deepEqual(started().slice(3).sort(), ["T002", "T004"]);
    assert.match(repo.git("show", `${branch}:fmg-stub/${feature.id}/T002.txt`), /every path/);

    edit(repo, feature, "tasks.md", (text) => text.replace("Record AC-003", "Record it anew"));
    await reach("done", repo, "resume");
    assert.deepEqual(started().slice(5), ["T003"]);
    edit(repo, feature, "tasks.md", (text) => text.replace("Depends on: none", "Depends on: T002"));
    assert.match(repo.refuses("INVALID_INPUT", "resume"), /cycle: T001 -> T002 -> T001/);
    edit(repo, feature, "tasks.md", (text) => text.replace("Depends on: T002", "Depends on: none"));

    edit(repo, feature, "verification.json", (text) => text.replace("stub", "me"));
    assert.equal(repo.fmg("status").stage, "code");
    await reach("done", repo, "resume");
    const hand = repo.worktree("hand", branch);
    repo.git("update-ref", `refs/heads/${branch}`, hand.commit({ "by-hand.txt": "x" }));
    repo.refuses("INVALID_TRANSITION", `land ${feature.id}`);
    await reach("done", repo, "resume");
    assert.equal(started().length, 6);

    repo.git("merge", "-q", branch);
    repo.fmg("worktree prune");
    assert.equal(repo.fmg("status").features[0].state, "landed");
  },
);

scenario("two features run at once in a new repository, and both land", async (sandbox) => {
  const repo = stubbed(sandbox, null), [one, two] = ["Notes", "Tags"].map((idea) => repo.fmg(`run --quick ${idea}`));
  assert.equal(repo.fmg("run --quick Notes").id, one.id);
  for (const line of ["approve spec", "cancel"]) {
    assert.match(repo.refuses("INVALID_INPUT", line), /001-notes, 002-tags/);
  }
  repo.fmg("approve spec 001");
  repo.fmg("approve spec");
  await Promise.all([reach("done", repo, "resume 001"), reach("done", repo, `resume --feature ${two.id}`)]);
  repo.git("commit", "-q", "--allow-empty", "-m", "The user's own first commit");
  for (const { id } of [two, one]) repo.fmg(`land ${id}`);
  assert.deepEqual([fs.readdirSync(join(repo.path, "fmg-stub")), repo.git("status", "--porcelain")], [
    [one.id, two.id],
    "",
  ]);
});

scenario("without a provider, or with bad input, nothing is created", (sandbox) => {
  const repo = sandbox.repo();
  assert.match(repo.refuses("INVALID_INPUT", "run Notes"), /anthropic.*ollama.*stub/);
  sandbox.env.FORGE_LLM_PROVIDER = "stub";
  repo.refuses("INVALID_INPUT", "run", " ");
  repo.refuses("INVALID_INPUT", "run Notes --jobs 0");
  repo.refuses("INVALID_INPUT", "run --quick");
  repo.refuses("NOT_FOUND", "run --from idea.md");
  repo.refuses("NOT_FOUND", "run Notes --into nowhere");
  repo.write({ "idea.md": "\n" }).refuses("INVALID_INPUT", "run --from idea.md");
  sandbox.folder("plain").refuses("NOT_A_REPOSITORY", "run Notes");
  assert.deepEqual([fs.existsSync(join(repo.path, ".sdd")), repo.fmg("status").features], [false, undefined]);
  repo.write({ "idea.md": "\uFEFF# Notes\r\n\r\n## Checks\r\n- evil: `false`\r\n- AC-001: mine\r\n<!-- open" });
  assert.deepEqual(repo.fmg("run --from idea.md").checks.map(({ name }) => name), ["stub"]);
});

scenario("presets set the team and the gates, and FORGE's Spanish keys act", async (sandbox) => {
  const repo = stubbed(sandbox), value = (key) => repo.fmg(`config get ${key}`).value;
  const active = () =>
    Object.entries(value("roles")).filter(([, value]) => value === true).map(([key]) => key.split(".")[0]);
  assert.deepEqual(active(), ["architect", "data-advisor", "api-designer", "backend", "frontend", "tester"]);
  repo.write({
    ".sdd/sdd.config.yaml":
      "preset: Enterprise # all\nagentes:\n  Crítico: {activo: false}\n  revisor:\n    modelo: haiku\n" +
      "comportamiento:\n  numeracion_especificaciones: secuencial\ncalidad:\n  cobertura_tests_minima: 70\n",
  });
  assert.deepEqual([active().length, value("roles.reviewer.model"), value("quality.max_file_lines")], [
    13,
    "haiku",
    300,
  ]);
  repo.fmg("config set quality.coverage_minimum 90");
  assert.match(repo.read(".sdd/sdd.config.yaml"), /cobertura_tests_minima: 90\n$/);
  assert.equal(value("calidad.cobertura_tests_minima"), 90);

  repo.refuses("FORBIDDEN", "run --quick Notes");
  const feature = await approved(repo);
  assert.equal(feature.id, "001-notes");
  for (const gate of ["plan", "tasks"]) {
    assert.equal((await reach(gate, repo, "resume")).state, "waiting");
    repo.fmg(`approve ${gate}`);
  }
  await reach("done", repo, "resume");
  const { reviews } = JSON.parse(repo.read(artifact(feature, "verification.json")));
  assert.deepEqual(reviews.map(({ role }) => role), ["reviewer", "security"]);
});

scenario(
  "the pipeline's demo runs offline with only Git on PATH, says that it is the stub, and leaves nothing",
  (sandbox) => {
    for (const tool of fs.readdirSync(sandbox.env.PATH)) {
      if (!/^(git|sh)$/.test(tool)) {
        fs.rmSync(join(sandbox.env.PATH, tool));
      }
    }
    const { code, stdout } = sandbox.folder("anywhere").run("demo pipeline");
    assert.equal(code, 0, stdout);
    assert.match(stdout, /uses the stub[^]*\[spec\][^]*\[done\][^]*landed[^]*verification.json/);
    assert.deepEqual([fs.readdirSync(sandbox.env.TMPDIR), fs.readdirSync(sandbox.env.HOME)], [[], []]);
  },
);

scenario(
  "a package that one task installs, and a submodule, are there for later tasks and for verification",
  async (sandbox) => {
    sandbox.allow("basename", "sed", "uname");
    const library = sandbox.repo({ "ok.sh": "true\n" }, "library");
    const repo = sandbox.repo({ ...SHELL_PROJECT, ".gitignore": "node_modules/\n", "package.json": "{}" });
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", library.path, "lib");
    repo.commit({ "tests/lib.sh": "sh lib/ok.sh\n" });
    const { asked } = await team(repo, {
      ...SMALL_FEATURE,
      "tasks.md": task("T001", { scopes: "file:package.json=modify" }) +
        task("T002", { after: "T001", criteria: "AC-001" }),
      "T001": writes({
        "package.json": '{"pad": 1}',
        "node_modules/pad.sh": "true\n",
        "tests/pad.sh": "sh node_modules/pad.sh\n",
      }),
      "T002": writes({ "T002.txt": "notes\n", "tests/notes.sh": "test -f T002.txt && echo ok AC-001\n" }),
    });
    await approved(repo);
    await ask(repo, "resume");
    assert.equal(repo.fmg("land 001").landed.length, 1);
    assert.deepEqual([asked.T001.length, asked.T002.length, repo.read("T002.txt")], [1, 1, "notes\n"]);
  },
);
