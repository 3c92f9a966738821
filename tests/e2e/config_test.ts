import assert from "node:assert/strict";
import fs from "node:fs";
import { scenario } from "../harness.ts";
import { clash, Worker } from "../work.ts";

const FILE = ".sdd/sdd.config.yaml";
const inForce = (repo) =>
  Object.fromEntries(repo.fmg("config show").settings.filter(({ line }) => line).map(({ key, value }) => [key, value]));

scenario("the config is optional, and reads alike however it was saved", (sandbox) => {
  const repo = sandbox.repo();
  assert.deepEqual([inForce(repo), repo.fmg("config validate").valid], [{}, true]);
  assert.equal(repo.run("config get coordination.lease_seconds").stdout, "3600\n");
  const clean = "coordination:\n  lease_seconds: 120\nconflicts:\n  severity:\n    FM-C004: OFF\n";
  for (
    const text of [
      clean,
      `\ufeff${clean.replaceAll("\n", "\r\n")}`,
      `# ours\n${clean}`.replaceAll("\n", "\r"),
      clean.toUpperCase(),
      clean.toLowerCase(),
      `---\n# ours\n\n${clean.replaceAll("\n", "  # why\n\n")}checks:\n`,
      "coordination.lease_seconds: 120\nconflicts: {severity: {FM-C004: 'off'}}",
    ]
  ) {
    assert.deepEqual(inForce(repo.write({ [FILE]: text })), {
      "coordination.lease_seconds": 120,
      "conflicts.severity.FM-C004": "OFF",
    }, text);
  }

  const { claims: [claim] } = new Worker(repo, "ana", ["api:a=add"], { summary: "same words" }).begun;
  assert.equal(Date.parse(claim.lease_expires_at) - Date.parse(claim.created_at), 120_000);
  assert.deepEqual(new Worker(repo, "ben", [], { summary: "same words" }).conflicts, []);
});

scenario("every key acts, or is reported with its line", (sandbox) => {
  const repo = sandbox.repo();
  repo.write({ [FILE]: "# ours\ncoordination:\n  lease_secnds: 90\n" });
  const { stderr, code } = repo.run("work begin --name ana --summary s");
  assert.equal(code, 0);
  assert.match(stderr, /sdd.config.yaml:3: "coordination.lease_secnds" is not a setting.*coordination.lease_seconds/);
  assert.equal(repo.json("config validate").exit, 1);
  for (
    const [text, line, why] of [
      ["coordination:\n\n  lease_seconds: soon", 3, /must be a number/],
      ["coordination:\n  lease_seconds: 5", 2, /from 60 to 86400/],
      ["conflicts:\n  severity:\n    FM-C999: low", 3, /FM-C001/],
      ["conflicts:\n  severity:\n    FM-C003: loud", 3, /one of "HIGH"/],
      ["conflicts:\n  severity:\n    FM-C003: low\n    fm-c003: low", 4, /twice/],
      ["checks:\n  test:\n    command: npm test", 2, /"command" must be a list/],
      ["coordination: 5", 1, /key: value/],
      ["coordination:\n\tlease_seconds: 90", 2, /Tabs/],
      [Buffer.from("\ufeffchecks:\n", "utf16le"), 1, /UTF-8/],
    ]
  ) {
    const { exit, data: { problems: [problem] } } = repo.write({ [FILE]: text }).json("config validate");
    assert.deepEqual([exit, problem.line], [1, line], `${text}`);
    assert.match(problem.message, why);
    assert.match(repo.refuses("INVALID_INPUT", "work begin --name ana --summary s"), new RegExp(`yaml:${line}: `));
  }
  assert.equal(repo.json("doctor").data.config_ok, false);
});

scenario("set keeps comments, order and line endings, and refuses what would not act", (sandbox) => {
  const repo = sandbox.repo();
  repo.fmg("config set coordination.lease_seconds 90");
  assert.equal(repo.read(FILE), "coordination:\n  lease_seconds: 90\n");
  repo.write({ [FILE]: "# ours\r\nCoordination:\r\n  Lease_Seconds: 90 # short\r\n\r\nconflicts:\r\n" });
  repo.fmg("config set coordination.lease_seconds 120");
  repo.fmg("config set conflicts.severity.fm-c003 high");
  const written =
    "# ours\r\nCoordination:\r\n  Lease_Seconds: 120 # short\r\n\r\nconflicts:\r\n  severity:\r\n    FM-C003: HIGH\r\n";
  for (const flags of ["coordination.lease_seconds 1", "coordination.nope 1", "conflicts low"]) {
    repo.refuses("INVALID_INPUT", `config set ${flags}`);
  }
  assert.equal(repo.read(FILE), written);
  assert.deepEqual(repo.fmg("config get conflicts").value, { "severity.FM-C003": "HIGH" });
  repo.refuses("NOT_FOUND", "config get nope");
  assert.deepEqual(repo.fmg("config set worktrees.setup [sleep,1.0,true]").value, ["sleep", "1.0", "true"]);

  new Worker(repo, "ana", ["symbol:Cart=add"]);
  const severities = (name, scope) => new Worker(repo, name, [scope]).high.length;
  assert.deepEqual([severities("ben", "symbol:Cart=extend"), severities("cy", "api:Cart=extend")], [1, 0]);
});

scenario("a tracked file alone neither runs a command nor weakens the gate", (sandbox) => {
  const config = (file) =>
    `checks:\n  team:\n    command: [touch, ../${file}]\nconflicts:\n  severity:\n    FM-C001: low\n`;
  const repo = sandbox.repo({ [FILE]: config("ran") }),
    { ana, ben } = clash(repo),
    validate = `changeset validate ${ana.publish()}`;
  assert.equal(ben.high.length, 1);
  assert.match(repo.refuses("FORBIDDEN", validate), /yaml:2.*fmg trust/);
  assert.deepEqual(repo.fmg("trust --dry-run").settings.map(({ line, trusted }) => [line, trusted]), [[2, false], [
    6,
    false,
  ]]);
  assert.equal(fs.existsSync(`${sandbox.path}/ran`), false);

  repo.fmg("trust");
  repo.write({ [FILE]: `# a comment changes no value\n${config("ran")}` }).fmg(validate);
  assert.equal(fs.existsSync(`${sandbox.path}/ran`), true);
  assert.equal(
    repo.fmg("conflicts check --intent x --scope symbol:PaymentService=add").conflicts.at(-1).severity,
    "LOW",
  );
  assert.match(ben.write({ [FILE]: config("other") }).fmg("config show").warnings[0], /main checkout/);
  repo.write({ [FILE]: config("other") }).refuses("FORBIDDEN", validate);
  repo.fmg("config set coordination.stale_after_seconds 60");
  repo.refuses("FORBIDDEN", validate);
  assert.equal(repo.fmg("config get coordination.stale_after_seconds").value, 60);
  repo.fmg("trust --revoke");
  assert.deepEqual(inForce(repo), {});
});

scenario("a program that a pipeline worker starts cannot act as the operator", (sandbox) => {
  const repo = sandbox.repo(), { ana, conflict } = clash(repo), changeset = ana.publish();
  sandbox.env.FMG_WORKER = "1";
  for (
    const line of [
      ...["trust", "config set budget.max_usd 99", "checks set test -- true", "ledger reset --yes", "land"],
      ...[`conflicts resolve ${conflict} --resolution r --rationale r`, `changeset validate ${changeset} -- true`],
      `changeset accept ${changeset} --allow-unverified --override-reason r`,
    ]
  ) repo.refuses("FORBIDDEN", line);
  assert.equal(repo.fmg("conflicts list").length, 2);
});

scenario("the draft of a writer that was killed goes with the next write", (sandbox) => {
  const repo = sandbox.repo(), ended = repo.exec("sh", ["-c", "echo $$"]).stdout.trim();
  repo.write({ [`${FILE}.fmg-${ended}.tmp`]: "half", [`${FILE}.fmg-${process.pid}.tmp`]: "under way" });
  repo.fmg("config set landing.strategy squash");
  assert.deepEqual(fs.readdirSync(`${repo.path}/.sdd`).sort(), [
    "sdd.config.yaml",
    `sdd.config.yaml.fmg-${process.pid}.tmp`,
  ]);
});
