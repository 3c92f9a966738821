// What every worker must do, whether it is a model with fmg's tools or an agent client.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { eventually, scenario } from "../harness.ts";
import { filesHolding, KEY, rig } from "./rig.ts";
import { call } from "./scripted_server.ts";

/** How a model spells calls to fmg's own tools. */
export const OWN_TOOLS = {
  shell: (command) => call("shell", { command }),
  write: (path, content) => call("write_file", { path, content }),
};

const NOW = { "retry-after": "0", "retry-after-ms": "1" };

/**
 * `provider` is as for `rig`, and `tools` like {@link OWN_TOOLS}. `isClient` allows for a client's own retries.
 * `isVariant` is for a provider that differs from a tested one only in its address and headers.
 */
export function workerContract(name, provider, { tools: { shell, write } = OWN_TOOLS, isClient, isVariant } = {}) {
  scenario(`${name}: does a job in its worktree, under the guard, with no key in reach`, async (sandbox) => {
    const task = join(sandbox.path, "task"), foreign = "another-provider-8-key";
    const { repo, worktree, requests, run, activity } = await rig(sandbox, [
      write(join(task, "src/año.js"), 'export const año = "2027 ✓";\n'),
      shell(
        'echo "worker=$FMG_WORKER keys=[$ANTHROPIC_API_KEY$OPENAI_API_KEY$AZURE_OPENAI_API_KEY$GITHUB_MODELS_TOKEN' +
          '$OLLAMA_API_KEY$LLAMA_API_KEY$CODEX_API_KEY$CLAUDE_CODE_OAUTH_TOKEN]"; rm README.md',
      ),
      shell("fmg approve spec"),
      write(join(sandbox.path, "repo/stray.txt"), "x\n"),
      write(join(task, "out/stray.txt"), "x\n"),
      "All done ✓",
    ], { provider });
    fs.symlinkSync(repo.path, join(task, "out"));
    const other = name === "codex" ? "CLAUDE_CODE_OAUTH_TOKEN" : "CODEX_API_KEY";
    const result = await run({ prompt: "Add the year." }, { [other]: foreign });

    assert.equal(result.text, "All done ✓", result.message);
    assert.equal(worktree.read("src/año.js"), 'export const año = "2027 ✓";\n');
    assert.ok(requests[0].text.includes("You write server code.") && requests[0].text.includes("Add the year."));
    const [, shown, approval, ...strays] = requests.at(-1).results;
    assert.match(shown, /worker=1 keys=\[\]/);
    assert.match(approval, /operator-only/);
    assert.deepEqual(strays.map((text) => /outside-worktree/.test(text)), [true, true]);
    assert.ok(!fs.existsSync(join(repo.path, "stray.txt")));

    assert.deepEqual(activity().map((line) => line.split(" ")[0]).slice(0, 5), [
      "call",
      "call",
      "denied",
      "denied",
      "denied",
    ]);
    assert.deepEqual(activity().slice(5).sort(), ["change README.md remove", "change src/año.js add"]);
    assert.ok(result.progress.some((line) => line.includes("año.js")), String(result.progress));
    assert.deepEqual([result.usage.input_tokens, result.usage.output_tokens], [6000, 600]);
    assert.equal(result.usage.cost_usd > 0, !/ollama|llama/.test(name));
    assert.equal(result.spend.spent_usd, Number(result.usage.cost_usd.toFixed(8)));
    for (const { feature, task, role, status, model } of result.calls) {
      assert.deepEqual([feature, task, role, status, model], ["shop", "T001", "backend", "ok", requests[0].body.model]);
    }
    assert.ok(requests.every(({ headers }) => JSON.stringify(headers).includes(KEY)));
    assert.ok(!JSON.stringify(requests).includes(foreign));
    assert.deepEqual(filesHolding(repo.path, KEY), []);
  });

  if (isVariant) return;

  scenario(`${name}: survives 429, 529, 500, a cut stream and a malformed call`, async (sandbox) => {
    const { worktree, run } = await rig(sandbox, [
      { status: 429, code: "rate_limit_error", headers: NOW },
      { status: 529, code: "overloaded_error", headers: NOW },
      { status: 500, body: "<html>Oops</html>", headers: NOW },
      { calls: [{ name: shell("").calls[0].name, raw: '{"comm' }] },
      { text: "Half a thou", cut: "reset" },
      shell("echo once >> count"),
      "Done.",
    ], { provider });
    const result = await run();
    assert.equal(result.text, "Done.", result.message);
    assert.equal(worktree.read("count"), "once\n");
  });

  scenario(`${name}: the shell gets no variable that looks secret, unless the operator names it`, async (sandbox) => {
    sandbox.allow("printenv");
    const secrets = {
      "GH_TOKEN": "leak-1",
      "PGPASSWORD": "leak-2",
      "AWS_SECRET_ACCESS_KEY": "/leak-3",
      "DATABASE_URL": "postgres://shop:leak-4@localhost/shop",
      "SHOP_DB": "Server=localhost;Password=leak-5",
      "npm_config_//localhost/:_authToken": "leak-6",
      "GIT_CONFIG_VALUE_0": "Authorization: Basic leak-7",
    };
    const others = { NPM_TOKEN: "named", TOKENIZERS_PARALLELISM: "off", TLS_KEY: sandbox.path, NODE_ENV: "test" };
    const git = { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "http.extraHeader" };
    // A client's shell reads the user's profile, which is where such variables are usually set.
    for (const file of [".bashrc", ".profile"]) {
      fs.writeFileSync(join(sandbox.env.HOME, file), "export GH_TOKEN=leak-1\n");
    }
    const script = [shell("printenv; git log --format=subject:%s"), "Done."];
    const { requests, run } = await rig(sandbox, script, { provider, config: { "workers.pass_env": ["NPM_TOKEN"] } });
    assert.equal((await run({}, { ...secrets, ...others, ...git })).text, "Done.");
    const [shown] = requests.at(-1).results;
    assert.doesNotMatch(shown, /leak-|redacted/);
    for (const [name, value] of Object.entries(others)) assert.ok(shown.includes(`${name}=${value}`), name);
    assert.match(shown, /subject:change/);
  });

  scenario(`${name}: a role that only reads changes nothing`, async (sandbox) => {
    const script = [
      write(join(sandbox.path, "task/a.txt"), "x\n"),
      shell("echo x > b.txt"),
      shell("cat README.md"),
      "No.",
    ];
    const { worktree, requests, run } = await rig(sandbox, script, { provider });
    const result = await run({ role: { name: "auditor", tools: ["read", "search", "shell"] } });
    assert.equal(result.text, "No.", result.message);
    assert.equal(worktree.git("status", "--porcelain"), "");
    assert.match(requests.at(-1).results[2], /shop/);
  });

  scenario(`${name}: a refused key stops the job, and is not shown`, async (sandbox) => {
    const refusal = { status: 401, code: "authentication_error", message: `Incorrect API key provided: ${KEY}` };
    const { requests, run } = await rig(sandbox, () => refusal, { provider, config: { "llm.retries": 1 } });
    const result = await run();
    assert.equal(result.code, "PROVIDER_ERROR", result.message);
    assert.ok(!JSON.stringify(result).includes(KEY), result.message);
    assert.equal(result.spend.spent_usd, 0);
    if (!isClient) assert.equal(requests.length, 1);
  });

  scenario(`${name}: cancelling ends the job, and the command that it was running`, async (sandbox) => {
    // The pipe has a reader for just as long as the command lives.
    sandbox.allow("mkfifo");
    const { worktree, start } = await rig(sandbox, [shell("mkfifo pipe; sleep 100 0<> pipe")], { provider });
    const { done, cancel } = start();
    function isRunning() {
      try {
        fs.closeSync(fs.openSync(join(worktree.path, "pipe"), fs.constants.O_WRONLY | fs.constants.O_NONBLOCK));
        return true;
      } catch {
        return false;
      }
    }
    await eventually(isRunning);
    cancel();
    assert.equal((await done).outcomes[0].code, "CANCELLED");
    await eventually(() => !isRunning());
  });
}
