// Choosing and checking a provider, through the built binary. Every provider's address is a server of the test's own.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { PROVIDER_NAMES } from "../../core/workers/provider_names.ts";
import { PROVIDERS as TABLE } from "../../core/workers/providers.ts";
import { KEY_VARIABLES } from "../../core/platform/spawn.ts";
import { FMG, scenario } from "../harness.ts";
import { configure, KEY, PROVIDERS, rig } from "./rig.ts";
import { call, scriptedServer } from "./scripted_server.ts";

const ready = () => call("ready", {});

/** Runs fmg with more variables, and gives `data` and the exit code. The server lives in this process, so it waits. */
async function fmg(repo, line, env = {}) {
  const { sandbox } = repo, usual = sandbox.env;
  sandbox.env = { ...usual, ...env };
  const { done } = repo.start(`--json ${line}`);
  sandbox.env = usual;
  const { stdout, code } = await done;
  return { ...JSON.parse(stdout).data, exit: code };
}

Deno.test("the config knows every provider, and every provider's key is kept from children", () => {
  assert.deepEqual(Object.keys(TABLE).filter((name) => !PROVIDER_NAMES.includes(name)), []);
  const keys = Object.values(TABLE).flatMap(({ keyVariables = [] }) => keyVariables);
  assert.deepEqual(keys.filter((name) => !KEY_VARIABLES.includes(name)), []);
});

scenario("the binary reaches each provider at its own path, with its own header", async (sandbox) => {
  const { url, requests } = await scriptedServer(sandbox, ready), repo = sandbox.repo();
  const dated = (url) => ({ ...PROVIDERS.azure(url), config: { "llm.model": "d", "llm.api_version": "2024-10-21" } });
  for (const setUp of [...Object.values(PROVIDERS), dated]) {
    const { env, config = {} } = setUp(url);
    const report = await fmg(configure(repo, config), "worker check", env);
    assert.deepEqual([report.next_step, report.calls_tools, report.latency_ms >= 0], [null, true, true]);
  }
  const keyHeader = (headers) => Object.keys(headers).filter((name) => headers[name].includes(KEY));
  assert.deepEqual(requests.map(({ url, headers }) => `${url} ${keyHeader(headers)}`), [
    "/v1/messages x-api-key",
    "/v1/chat/completions authorization",
    "/v1/responses authorization",
    "/openai/v1/chat/completions api-key",
    "/chat/completions authorization",
    "/api/chat authorization",
    "/chat/completions authorization",
    "/openai/deployments/d/chat/completions?api-version=2024-10-21 api-key",
  ]);
  assert.deepEqual([requests[1].body.max_completion_tokens, requests[1].body.max_tokens], [256, undefined]);
  assert.equal(requests[2].body.store, false);
});

scenario(
  "with no provider, a mistyped one or no key, nothing is called and the options are listed",
  async (sandbox) => {
    const { url, requests } = await scriptedServer(sandbox, ready), repo = sandbox.repo();
    const problem = async (env) => (await fmg(repo, "worker check", env)).next_step;
    assert.match(
      await problem({ ANTHROPIC_API_KEY: " " }),
      /no key is set.*anthropic \(set ANTHROPIC_API_KEY\).*codex/,
    );
    assert.match(await problem({ FORGE_LLM_PROVIDER: "antropic" }), /"antropic": there is no such provider.*ollama/);
    const openai = { FORGE_LLM_PROVIDER: "OpenAI", OPENAI_BASE_URL: url };
    assert.match(await problem({ ...openai, ANTHROPIC_API_KEY: KEY }), /key is missing. Set OPENAI_API_KEY/);
    assert.match(await problem({ ...openai, OPENAI_API_KEY: "two words" }), /holds a space/);
    const withPassword = url.replace("//", "//me:hunter2@");
    assert.doesNotMatch(await problem({ ...openai, OPENAI_API_KEY: KEY, OPENAI_BASE_URL: withPassword }), /hunter2/);
    assert.match(await problem({ FORGE_LLM_PROVIDER: "claude" }), /no program of that name is on PATH/);
    assert.equal(requests.length, 0);
    assert.match(repo.refuses("INVALID_INPUT", "config set llm.provider antropic"), /must be one of/);
    assert.doesNotMatch(repo.refuses("INVALID_INPUT", "config set llm.api_key", KEY), new RegExp(KEY));
  },
);

scenario(
  "the variable beats the config, which beats the keys, and each key stays with its provider",
  async (sandbox) => {
    const usual = await scriptedServer(sandbox, ready), gateway = await scriptedServer(sandbox, ready);
    const repo = sandbox.repo(), anthropic = { ANTHROPIC_API_KEY: `${KEY}\r`, ANTHROPIC_BASE_URL: `${usual.url}/v1/` };
    const both = { ...anthropic, OPENAI_API_KEY: "the-other-9-key" }, check = (env) => fmg(repo, "worker check", env);
    assert.equal((await check({ ...both, OPENAI_BASE_URL: usual.url })).provider, "anthropic");

    // A tracked file alone sends no key anywhere, and nor does fmg go on as if the setting were not there.
    const file = `llm:\r\n  provider: OpenAI # ours\r\n  base_url: ${gateway.url}\r\n  model: big\r\n`;
    repo.write({ ".sdd/sdd.config.yaml": file });
    assert.match((await check({ ...both, OPENAI_BASE_URL: usual.url })).next_step, /waits for "fmg trust"/);
    repo.fmg("trust");
    assert.equal(gateway.requests.length, 0);
    assert.equal((await check(both)).model, "big");
    assert.match((await check({ ...both, FORGE_LLM_PROVIDER: "anthropic" })).model, /^claude-sonnet/);

    for (const edit of [file.replace("OpenAI", "anthropic"), file.replace(/ +provider.*\r\n/, "")]) {
      repo.write({ ".sdd/sdd.config.yaml": edit });
      assert.match((await check(both)).next_step, /llm\.provider/);
    }
    assert.deepEqual(gateway.requests.map(({ headers }) => headers.authorization), ["Bearer the-other-9-key"]);
    assert.deepEqual(usual.requests.map(({ headers }) => headers["x-api-key"]), [KEY, KEY]);
    assert.ok(!JSON.stringify(gateway.requests).includes(KEY));
  },
);

scenario("a role's own model beats its tier's, which beats the one for all", async (sandbox) => {
  const config = { "llm.model": "for-all", "llm.models.opus": "for-opus" };
  const { repo, start } = await rig(sandbox, () => "Done.", { config });
  const jobs = ["own", "Opus", "sonnet"].map((model) => ({ role: { model } }));
  const models = async () => (await start(jobs).done).outcomes.map(({ model }) => model);
  assert.deepEqual(await models(), ["own", "for-opus", "for-all"]);
  configure(repo, { "llm.model": "haiku" });
  assert.deepEqual(await models(), ["own", "claude-haiku-5-5", "claude-haiku-5-5"]);
});

scenario("doctor tries a provider only if one is named, and then fails honestly", async (sandbox) => {
  const html = { status: 200, body: "<html>Sign in</html>" };
  const { repo, requests, server } = await rig(sandbox, [ready, "I would rather talk.", html, { status: 401 }]);
  repo.fmg("init");
  const unasked = await fmg(repo, "doctor");
  assert.deepEqual([unasked.exit, unasked.provider, requests.length], [0, undefined, 0]);

  const doctor = () => fmg(repo, "doctor", { FORGE_LLM_PROVIDER: "anthropic" });
  const good = await doctor();
  assert.deepEqual([good.exit, good.provider.calls_tools, typeof good.provider.latency_ms], [0, true, "number"]);
  assert.match((await doctor()).warnings[0], /did not call a tool/);
  for (const why of [/Cannot get a reply/, /HTTP 401.*Check ANTHROPIC_API_KEY/, /Check that the server is up/]) {
    if (requests.length === 4) server.close();
    const { exit, next_step } = await doctor();
    assert.equal(exit, 1);
    assert.match(next_step, why);
  }
});

scenario("a client's hook denies what it cannot judge", (sandbox) => {
  const repo = sandbox.repo();
  function verdict(tool_name, tool_input, assignment) {
    const job = { provider: "codex", worktree: repo.path, role: "analyst", tools: ["read"], ...assignment };
    const env = assignment ? { FMG_ASSIGNMENT: JSON.stringify(job) } : {};
    const input = JSON.stringify({ cwd: repo.path, tool_name, tool_input });
    const { stdout } = repo.exec(FMG, ["worker", "hook"], { env, input });
    return stdout && JSON.parse(stdout).hookSpecificOutput.permissionDecisionReason;
  }
  assert.equal(verdict("Bash", { command: "cat README.md" }, {}), "");
  assert.match(verdict("Bash", { command: "rm README.md" }, {}), /read-only-role/);
  assert.match(verdict("Bash", { command: "cat README.md" }, { provider: "claude" }), /has no shell tool/);
  assert.match(verdict("mcp__fmg__land", {}, {}), /has no tool/);
  assert.match(verdict("Bash", {}, {}), /cannot judge/);
  assert.match(verdict("Bash", { command: "true" }), /not part of a job/);
  assert.ok(fs.existsSync(join(repo.path, ".git/fmg/activity")));
});

scenario("the secrets that the operator names work in the shell, and do not reach the model", async (sandbox) => {
  Object.assign(sandbox.env, {
    CLOUD_TOKEN: "only-its-name-tells-7",
    DATABASE_URL: "postgres://shop:only-its-place-tells-8@db/shop",
    POSTGRES_PASSWORD: "postgres",
    TLS_KEY: "/etc/shop/2030/tls.pem",
  });
  const command = 'echo "${#CLOUD_TOKEN} $CLOUD_TOKEN $DATABASE_URL $POSTGRES_PASSWORD $TLS_KEY"';
  const { requests, run } = await rig(sandbox, [call("shell", { command }), "Done."], {
    config: { "workers.pass_env": ["CLOUD_TOKEN", "DATABASE_URL", "POSTGRES_PASSWORD"] },
  });
  await run();
  assert.match(requests[1].results[0], /21 \[redacted\] postgres:\/\/shop:\[redacted\]@db\/shop postgres \/etc\/shop/);
});
