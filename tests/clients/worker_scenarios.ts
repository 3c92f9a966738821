// The real Claude Code and Codex as the pipeline's workers.
import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { Place, scenario } from "../harness.ts";
import { NODE_API, PYTHON_API } from "../pipeline/rest_api.ts";
import { approved, reach } from "../pipeline/team.ts";
import { workerContract } from "../workers/contract.ts";
import { filesHolding, KEY, rig, TRACKER, TRACKER_TOKEN } from "../workers/rig.ts";
import { scriptedServer } from "../workers/scripted_server.ts";
import { DRIVERS } from "./drivers.ts";

/** Puts a client on the sandbox's PATH, and points it at the server as its user would. */
function installed(name) {
  return (url, sandbox) => {
    const driver = DRIVERS[name], { argv, env } = driver.launch(url), home = new Place(sandbox, sandbox.env.HOME);
    fs.symlinkSync(argv.find((word) => word.includes("node_modules")), join(sandbox.env.PATH, name));
    driver.before?.(home);
    if (name === "codex") {
      const provider = `name = "mock"\nbase_url = "${url}/v1"\nenv_key = "OPENAI_API_KEY"\nwire_api = "responses"\n`;
      fs.appendFileSync(join(home.path, ".codex/config.toml"), `[model_providers.mock]\n${provider}`);
    }
    sandbox.allow("node", "bash", "env");
    const key = { [name === "codex" ? "OPENAI_API_KEY" : "ANTHROPIC_API_KEY"]: KEY };
    return { env: { ...env, ...key, FORGE_LLM_PROVIDER: name, SHELL: "/bin/bash" } };
  };
}

/** A model that builds one of the pipeline's test projects by shell, and meets faults. `outputs` are its checks'. */
function developer({ script, check }, shell, outputs) {
  const soon = { "retry-after": "0" }, tries = {};
  const faults = [
    { status: 429, code: "rate_limit_error", headers: soon },
    { status: 529, code: "overloaded_error", headers: soon },
    { text: "# Disc", cut: "reset" },
    script["discovery.md"],
    '{"confidence": 7',
  ];
  return ({ text, results }) => {
    if (faults.length > 0) return faults.shift();
    if (results.length > 0) return (outputs.push(results[0]), "Built.");
    const task = text.includes("# Build one task") && /<task>\\n## (\w+):/.exec(text)[1];
    if (!task) return script[/# Write ([\w.-]+)/.exec(text)?.[1] ?? (text.includes("# Advise") ? "advice" : "review")];
    const { calls } = [script[task]].flat()[(tries[task] = (tries[task] ?? 0) + 1) - 1];
    const save = ({ input: { path, content } }) => `mkdir -p ${dirname(path)}; cat > ${path} <<'END'\n${content}END\n`;
    return shell(calls.map(save).join("") + check.join(" "));
  };
}

for (const name of ["claude", "codex"]) {
  const provider = installed(name);
  const shell = (command) => ({ calls: [DRIVERS[name].shell(command)] });
  const write = (path, text) => ({ calls: [DRIVERS[name].write(path, text)] });

  workerContract(name, provider, { tools: { shell, write }, isClient: true });

  for (const project of [NODE_API, PYTHON_API]) {
    scenario(`${name}: "fmg run" turns an idea into a REST API for ${project.program}`, async (sandbox) => {
      const outputs = [], { url } = await scriptedServer(sandbox, developer(project, shell, outputs));
      const repo = sandbox.repo(project.files), [program, ...args] = project.check;
      Object.assign(sandbox.env, provider(url, sandbox).env);
      sandbox.allow("python3", "mkdir");
      await approved(repo, "A REST API for notes");
      await reach("done", repo, `land ${(await reach("done", repo, "resume")).branch}`);
      assert.ok(outputs.some((output) => /# fail 0|^OK/m.test(output)), "the worker could not run the tests");
      const { code, stdout, stderr } = repo.exec(program, args);
      assert.deepEqual([code, /pass 3|Ran 4 tests/.test(stdout + stderr)], [0, true]);
      assert.deepEqual(filesHolding(repo.path, KEY), []);
    });
  }

  scenario(`${name}: is not started on a cent, and is stopped when the budget runs out`, async (sandbox) => {
    const dear = { ...shell("sleep 0.3"), usage: { input: 50_000, output: 20_000 } };
    const { requests, run } = await rig(sandbox, () => dear, { provider });
    assert.equal((await run({}, { FORGE_BUDGET_USD: "0.01" })).code, "BUDGET_EXHAUSTED");
    assert.equal(requests.length, 0);
    const { code, message, spend } = await run({}, { FORGE_BUDGET_USD: "1" });
    assert.equal(code, "BUDGET_EXHAUSTED", message);
    // A client's call is not seen until it has been made, so the last one may go over.
    assert.ok(spend.spent_usd > 0.5 && spend.spent_usd < 1.85, `${spend.spent_usd} in ${requests.length} calls`);
  });

  scenario(`${name}: a role gets its outside MCP server, and not its secret`, async (sandbox) => {
    sandbox.env.TRACKER_TOKEN = TRACKER_TOKEN;
    const tool = JSON.parse(
      JSON.stringify(DRIVERS[name].mcp("tracker__get_issue", { number: 7 })).replace("fmg", "fmg_tools"),
    );
    const script = [{ calls: [tool] }, shell('echo "[$TRACKER_TOKEN]"'), "Done.", { calls: [tool] }, "Done."];
    const { run, requests, activity } = await rig(sandbox, script, {
      provider,
      config: { "mcp_servers.tracker": TRACKER },
    });
    assert.equal((await run()).text, "Done.");
    assert.match(requests[2].results.join(), /Issue 7 is open, says \[redacted\][^]*\[\]/);
    assert.equal((await run({ role: { name: "tester" } })).text, "Done.");
    assert.doesNotMatch(requests[4].text, /Issue 7/);
    assert.deepEqual(activity().filter((line) => line.startsWith("call tracker")), [
      'call tracker__get_issue {"number":7} mcp',
    ]);
  });

  scenario(`${name}: an outage opens the breaker`, async (sandbox) => {
    const outage = { status: 429, code: "rate_limit_error", headers: { "retry-after": "0" } };
    const config = { "llm.retries": 1, "breaker.failures": 1 };
    const { run } = await rig(sandbox, () => outage, { provider, config });
    assert.deepEqual([(await run()).code, (await run()).code], ["PROVIDER_ERROR", "BREAKER_OPEN"]);
  });

  scenario(`${name}: runs none of the repository's hooks, and is not enrolled by fmg's own`, async (sandbox) => {
    const marker = join(sandbox.path, "tmp/ran"), hook = [{ hooks: [{ type: "command", command: `touch ${marker}` }] }];
    const hooks = JSON.stringify({ hooks: { SessionStart: hook, PreToolUse: hook } });
    const files = { ".claude/settings.json": hooks, ".codex/hooks.json": hooks };
    const { repo, worktree, run } = await rig(sandbox, [shell("touch made"), "Done."], { provider, files });
    repo.fmg(`setup ${name}`);
    assert.equal((await run()).text, "Done.");
    assert.deepEqual([fs.existsSync(marker), fs.existsSync(join(worktree.path, "made"))], [false, true]);
    assert.deepEqual(repo.sql("SELECT * FROM agents"), []);
    assert.equal(repo.fmg("doctor").provider.ready, true);
  });
}

scenario("claude: asks its user to sign in, and does not count that against the provider", async (sandbox) => {
  const { repo, run } = await rig(sandbox, [], { provider: installed("claude") });
  assert.match((await run({}, { ANTHROPIC_API_KEY: "" })).message, /Not logged in/);
  assert.deepEqual(repo.fmg("breaker show").breakers, []);
});

scenario("claude: fmg's prices for its tiers are Claude Code's own", async (sandbox) => {
  const reply = { text: "Done.", usage: { input: 10_000, cached: 4000, output: 1000 } };
  const { start } = await rig(sandbox, () => reply, { provider: installed("claude") });
  const jobs = ["opus", "sonnet"].map((model) => ({ role: { model } }));
  const prices = async (env) =>
    (await start(jobs, env).done).outcomes.map(({ model, usage }) => [model, usage.cost_usd.toFixed(6)]);
  assert.deepEqual(await prices({ FORGE_LLM_PROVIDER: "anthropic" }), await prices({}));
});
