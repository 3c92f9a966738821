import assert from "node:assert/strict";
import fs from "node:fs";
import { deploy } from "../../core/operations/deploy.ts";
import { eventually, FMG, scenario } from "../harness.ts";
import { isAlive, Project, serve, serverProject } from "./service.ts";

const RAN = 'echo ran >> "$STATE/ran"', ROLLED = 'echo rolled >> "$STATE/rolled"';
const HANGS = 'sleep 60 & echo $! > "$STATE/child"; wait';

scenario("a real server is deployed and outlives fmg, and a failing one is rolled back", async (sandbox) => {
  const { project, served } = await serverProject(sandbox), first = project.git("rev-parse", "HEAD");
  const deployed = project.fmg("deploy --yes");
  assert.deepEqual([deployed.status, deployed.commit, deployed.checks], ["deployed", first, ["test"]]);
  assert.deepEqual([deployed.deploy.health.status, deployed.rollback, deployed.warnings], [200, null, undefined]);
  assert.deepEqual([await served(), await served()], ["v1", "v1"]);

  project.commit({ version: "v2" });
  project.fmg("deploy --yes");
  project.configure({ health_timeout_seconds: 3 }).commit({ version: "bad" });
  const { exit, data } = project.json("deploy --yes");
  assert.deepEqual([exit, data.status], [1, "rolled_back"]);
  assert.deepEqual([data.deploy.health.problem, data.rollback.health.status], ["status 503", 200]);
  assert.equal(await served(), "v2");

  assert.equal(project.fmg("deploy --rollback --yes").status, "rolled_back");
  assert.equal(await served(), "v1");
  assert.deepEqual(project.history, ["rolled_back", "rolled_back", "deployed", "deployed"]);
  const events = project.sql("SELECT event_type FROM events WHERE entity_id = '" + data.id + "'");
  assert.deepEqual(events.map((event) => event.event_type), [
    "deploy.started",
    "deploy.rolling_back",
    "deploy.rolled_back",
  ]);
  const watched = project.fmg("canary --polls 1");
  assert.deepEqual([watched.healthy, watched.deployment_id], [true, deployed.id]);
});

scenario("without a command, one is proposed for each platform and nothing runs", (sandbox) => {
  const files = ["vercel.json", "netlify.toml", "railway.json", "fly.toml", "render.yaml", "Procfile", "Dockerfile"];
  const project = new Project(
    sandbox,
    Object.fromEntries([...files, "k8s/kustomization.yaml"].map((name) => [name, ""])),
  );
  const { exit, data } = project.json("deploy --yes");
  assert.deepEqual([exit, data.status, project.history], [1, "not_configured", []]);
  assert.deepEqual(
    data.proposals.map(({ platform }) => platform),
    ["Vercel", "Netlify", "Railway", "Fly", "Render", "Heroku", "Kubernetes", "Docker"],
  );
  assert.deepEqual(data.proposals[6].command, ["kubectl", "apply", "-k", "k8s/"]);
  // The line that is shown can be pasted.
  const line = /fmg (config set deploy.command .*fly.*)/.exec(project.run("deploy").stdout)[1];
  assert.equal(project.exec("sh", ["-c", `'${FMG}' ${line}`]).code, 0);
  assert.deepEqual(project.fmg("deploy --dry-run").command, ["fly", "deploy"]);
  assert.match(project.refuses("NOT_FOUND", "deploy --yes"), /no program "fly"/);
});

scenario("only confirmed, trusted, committed and checked work is deployed", (sandbox) => {
  const project = new Project(sandbox).configure({ command: RAN });
  assert.match(project.refuses("FORBIDDEN", "deploy"), /not confirmed.*--yes/);
  assert.equal(project.exec(FMG, ["deploy"], { input: "deploy\n" }).code, 1, "a pipe is no terminal");
  assert.match(project.exec(FMG, ["deploy", "--yes"], { env: { FMG_WORKER: "1" } }).stderr, /FORBIDDEN/);
  assert.equal(project.fmg("deploy --yes --dry-run").status, "planned");

  for (const name of ["version", "untracked.js"]) {
    assert.match(project.write({ [name]: "edited" }).refuses("CHECK_FAILED", "deploy --yes"), /uncommitted changes/);
    project.commit();
  }
  project.git("update-index", "--assume-unchanged", "version");
  assert.match(project.write({ version: "hidden" }).refuses("CHECK_FAILED", "deploy --yes"), /uncommitted.*version/);
  project.git("update-index", "--no-assume-unchanged", "version");
  project.commit({ broken: "" });
  assert.match(project.refuses("CHECK_FAILED", "deploy --yes"), /the check "test".*failed/);
  project.commit({ broken: null });
  project.fmg("checks set writes -- touch extra");
  assert.match(project.refuses("STATE_RACE", "deploy --yes"), /extra changed while the checks ran/);
  project.write({ extra: null });
  for (const name of ["test", "writes"]) project.fmg(`checks remove ${name}`);
  assert.match(project.refuses("CHECK_FAILED", "deploy --yes"), /not verified/);
  project.fmg("checks set test -- true");

  const config = project.read(".sdd/sdd.config.yaml");
  for (const line of ["rollback_command: [true]", "health_url: http://127.0.0.1:1/"]) {
    project.commit({ ".sdd/sdd.config.yaml": `${config}  ${line}\n` });
    assert.match(project.refuses("FORBIDDEN", "deploy --yes"), /fmg trust/);
  }
  project.refuses("FORBIDDEN", "canary");
  assert.deepEqual([project.noted("ran"), project.history], [undefined, []]);

  project.write({ ".sdd/sdd.config.yaml": config, ".sdd/memory/shared.md": "- a note\n" });
  assert.deepEqual(project.fmg("deploy --yes").warnings, ["Its health was not checked. Set deploy.health_url."]);
  assert.equal(project.noted("ran"), "ran");
  project.write({ ".sdd/ship.sh": RAN }).configure({ command: ["sh", ".sdd/ship.sh"] });
  assert.match(project.refuses("CHECK_FAILED", "deploy --yes"), /uncommitted.*ship\.sh/);
});

scenario("a verified feature deploys on its own checks, and later commits do not", (sandbox) => {
  const repo = sandbox.repo();
  repo.fmg("config set llm.provider stub");
  repo.fmg("config set deploy.command [true]");
  const { id: feature } = repo.fmg("run --quick", "Add a greeting");
  repo.refuses("CHECK_FAILED", "deploy --yes");
  repo.fmg("approve spec");
  repo.fmg("resume");
  repo.commit({ "meanwhile.txt": "main moves on\n", ".gitignore": ".sdd/specs\n" });
  repo.commit({ ".gitignore": null });
  assert.match(repo.refuses("CHECK_FAILED", "deploy --yes"), /not verified/);
  repo.fmg(`land ${feature}`);
  const deployed = repo.fmg("deploy --yes");
  assert.ok(deployed.feature === feature && deployed.checks.length > 0, JSON.stringify(deployed));
  repo.commit({ "later.txt": "unchecked\n" });
  assert.match(repo.refuses("CHECK_FAILED", "deploy --yes"), /not verified/);
});

scenario("hooks run around a deploy, and cannot slip a change in", (sandbox) => {
  const project = new Project(sandbox).configure({ command: RAN });
  const hook = (before) => {
    project.write({
      ".sdd/hooks/before-deploy.sh": before,
      ".sdd/hooks/despues_desplegar.sh": 'echo "$FMG_COMMIT" > "$STATE/after"',
    });
    project.fmg("trust");
    return project;
  };
  assert.match(hook("echo not today; exit 3").refuses("CHECK_FAILED", "deploy --yes"), /not today/);
  assert.match(hook("touch sneaked").refuses("STATE_RACE", "deploy --yes"), /sneaked/);
  assert.deepEqual([project.noted("ran"), project.noted("after")], [undefined, undefined]);
  const { commit } = hook("true").write({ sneaked: null }).fmg("deploy --yes");
  assert.deepEqual([project.noted("ran"), project.noted("after")], ["ran", commit]);
});

scenario("each way to fail has its status, and exits with 1", async (sandbox) => {
  const token = `ghp_${"aB3dE6gH9jK2".repeat(3)}`;
  const project = new Project(sandbox).configure({ command: 'echo "oops $TOKEN" >&2; exit 7' });
  sandbox.env.TOKEN = token;
  const { exit, data } = project.json("deploy --yes");
  assert.deepEqual([exit, data.status, data.deploy.run.exit_code], [1, "failed", 7]);
  assert.equal(data.deploy.run.stdout, "oops [redacted]\n");
  assert.equal(project.configure({ rollback_command: "exit 2" }).json("deploy --yes").data.status, "rollback_failed");
  assert.equal(project.json("deploy --rollback --yes").exit, 1);

  const { origin } = await serve(sandbox, (_, response) => response.writeHead(500).end());
  project.configure({ command: RAN, rollback_command: ROLLED, health_url: origin, health_timeout_seconds: 1 });
  const unwell = await project.later("deploy --yes");
  assert.deepEqual([unwell.exit, unwell.data.status, project.noted("rolled")], [1, "rollback_failed", "rolled"]);
  assert.equal(deploy.failed({ status: "cancelled", commit: "c" }), true);
});

scenario("a command that hangs or floods is stopped with its children, and rolled back", (sandbox) => {
  const project = new Project(sandbox);
  project.configure({ command: `trap "" TERM; yes & ${HANGS}`, rollback_command: ROLLED, timeout_seconds: 1 });
  const { status, deploy: { run } } = project.json("deploy --yes").data;
  assert.deepEqual([status, run.stopped, run.exit_code], ["rolled_back", "timeout", null]);
  assert.ok(!isAlive(project.noted("child")));
  assert.ok(run.stdout.length <= 16_384 && fs.statSync(run.log).size <= 16 << 20);
});

scenario("a second deploy is refused; Ctrl-C and kill -9 stop the first, and the history says so", async (sandbox) => {
  const project = new Project(sandbox).configure({ command: HANGS, rollback_command: ROLLED });
  for (const signal of ["SIGINT", "SIGKILL"]) {
    project.state.write({ child: "" });
    const first = project.start("--json deploy --yes"), child = await eventually(() => project.noted("child"));
    assert.match(project.refuses("LEDGER_IN_USE", "deploy --yes"), /another deploy is running/);
    assert.equal(project.history[0], "running");
    process.kill(first.child.pid, signal);
    const { code, stdout } = await first.done;
    if (signal === "SIGINT") assert.deepEqual([code, JSON.parse(stdout).data.status], [1, "cancelled"]);
    await eventually(() => !isAlive(child));
  }
  assert.deepEqual([project.history, project.noted("rolled")], [["interrupted", "cancelled"], undefined]);
  project.configure({ command: RAN }).fmg("deploy --yes");
  assert.deepEqual(project.history, ["deployed", "interrupted", "cancelled"]);
});

scenario("the canary reports latency and failures, and stops at Ctrl-C", async (sandbox) => {
  const project = new Project(sandbox), statuses = [200, 503];
  assert.match(project.refuses("INVALID_INPUT", "canary"), /deploy\.health_url/);
  const { origin } = await serve(
    sandbox,
    (_, response) => setTimeout(() => response.writeHead(statuses.shift() ?? 200).end(), 30),
  );
  sandbox.env.HTTP_PROXY = (await serve(sandbox, (_, response) => response.writeHead(418).end())).origin;
  const { exit, data } = await project.configure({ health_url: `${origin}/up?full=1` }).later(
    "canary --polls 2 --interval 1",
  );
  assert.deepEqual([exit, data.polls, data.failures, data.latest.map(({ status }) => status)], [1, 2, 1, [200, 503]]);
  assert.ok(data.latency_ms.min >= 25 && data.latency_ms.max >= data.latency_ms.median);

  const watching = project.start("canary --polls 0");
  await eventually(() => watching.output.stderr.includes("pass"));
  process.kill(watching.child.pid, "SIGINT");
  const { code, stdout } = await watching.done;
  assert.deepEqual([code, /^Healthy: 1 of 1 poll .*\nLatency: median/.test(stdout)], [0, true]);
  const events = project.sql("SELECT event_type FROM events WHERE event_type LIKE 'canary.%'");
  assert.deepEqual(events.map((event) => event.event_type), ["canary.failed", "canary.finished", "canary.finished"]);
});
