// How to start each real client against the mock model, and how its model spells a tool call.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import { join } from "node:path";
import { eventually, Place } from "../harness.ts";
import { mockModel } from "./mock_model.ts";

assert.deepEqual(Object.keys(os.networkInterfaces()), ["lo"], 'Run these with "deno task test:clients".');

const installed = (path) => join(process.env.FMG_CLIENTS_FOLDER, "node_modules", path);
const PLATFORM = `linux-${process.arch}`;
const CODEX = ["node", installed("@openai/codex/bin/codex.js")];

/** `before` writes the user's own settings, ahead of setup. `trust` does what setup leaves to the user. */
export const DRIVERS = {
  claude: {
    wire: "anthropic",
    launch: (url) => ({
      argv: [
        ...[installed(`@anthropic-ai/claude-code-${PLATFORM}/claude`), "-p", "Go."],
        ...["--permission-mode", "acceptEdits", "--allowedTools", "Bash", "Write", "mcp__fmg"],
      ],
      env: {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: "unused",
        DISABLE_AUTOUPDATER: "1",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      },
    }),
    shell: (command) => ({ name: "Bash", input: { command } }),
    write: (file_path, content) => ({ name: "Write", input: { file_path, content } }),
    mcp: (tool, input) => ({ name: `mcp__fmg__${tool}`, input }),
    subagent: (prompt) => ({
      name: "Agent",
      input: { description: "Help", prompt, subagent_type: "general-purpose", run_in_background: false },
    }),
  },

  codex: {
    wire: "responses",
    before: (home) =>
      home.write({
        ".codex/config.toml": 'model = "gpt-5.5"\nmodel_provider = "mock"\ncheck_for_update_on_startup = false\n' +
          'approval_policy = "never"\n[analytics]\nenabled = false\n[features]\nplugins = false\napps = false\n',
      }),
    async trust(home, repo) {
      const hooks = await listCodexHooks(repo);
      const tables = hooks.map(({ key, currentHash }) => `[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`);
      fs.appendFileSync(join(home.path, ".codex/config.toml"), tables.join(""));
    },
    launch: (url) => ({
      argv: [...CODEX, "exec", ...codexProvider(url), "-s", "workspace-write", "Go."],
      env: { MOCK_KEY: "unused" },
    }),
    shell: (cmd, workdir) => ({ name: "exec_command", input: { cmd, workdir } }),
    write: (path, text) => ({
      name: "apply_patch",
      input: `*** Begin Patch\n*** Add File: ${path}\n${text.trimEnd().replace(/^/gm, "+")}\n*** End Patch\n`,
    }),
    mcp: (name, input) => ({ name, namespace: "mcp__fmg", input }),
  },

  gemini: {
    wire: "gemini",
    before: (home) =>
      home.write({
        ".gemini/settings.json": JSON.stringify({
          security: { auth: { selectedType: "gemini-api-key" } },
          privacy: { usageStatisticsEnabled: false },
          general: { enableAutoUpdate: false },
        }),
      }),
    trust: (home) =>
      home.write({ ".gemini/trustedFolders.json": JSON.stringify({ [home.sandbox.path]: "TRUST_FOLDER" }) }),
    launch: (url) => ({
      argv: [
        ...["node", installed("@google/gemini-cli/bundle/gemini.js")],
        ...["-p", "Go.", "-m", "gemini-2.5-flash", "--approval-mode", "yolo"],
      ],
      env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "unused" },
    }),
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    write: (file_path, content) => ({ name: "write_file", input: { file_path, content } }),
    mcp: (tool, input) => ({ name: `mcp_fmg_${tool}`, input }),
  },

  opencode: {
    wire: "chat",
    launch: (url) => ({
      argv: [installed(`opencode-${PLATFORM}/bin/opencode`), "run", "Go."],
      env: {
        OPENCODE_CONFIG_CONTENT: JSON.stringify({
          model: "mock/x",
          provider: {
            mock: {
              npm: "@ai-sdk/openai-compatible",
              options: { baseURL: `${url}/v1`, apiKey: "unused" },
              models: { x: {} },
            },
          },
        }),
        OPENCODE_DISABLE_AUTOUPDATE: "1",
        OPENCODE_DISABLE_MODELS_FETCH: "1",
        OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
        npm_config_offline: "true",
      },
    }),
    shell: (command) => ({ name: "bash", input: { command, description: "Run" } }),
    write: (filePath, content) => ({ name: "write", input: { filePath, content } }),
    mcp: (tool, input) => ({ name: `fmg_${tool}`, input }),
    subagent: (prompt) => ({ name: "task", input: { description: "Help", prompt, subagent_type: "general" } }),
  },
};

/** Sets clients up in a repository as their user would. */
export async function setUp(repo, ...names) {
  const { sandbox } = repo, home = new Place(sandbox, sandbox.env.HOME);
  for (const name of names) {
    DRIVERS[name].before?.(home);
    repo.fmg(`setup ${name}`);
    await DRIVERS[name].trust?.(home, repo);
  }
}

/** Runs a real client through a script. `requests` fills as it goes, and `done` settles when the client has ended. `reword` changes its command line. */
export async function startClient(name, place, script, reword = (argv) => argv) {
  const driver = DRIVERS[name], model = await mockModel(driver.wire, script), { argv, env } = driver.launch(model.url);
  const { child, output } = start(place, reword(argv), env);
  child.stdin.end();
  place.sandbox.onRemove(model.close);
  const done = new Promise((resolve) => child.on("close", resolve)).then((code) => {
    assert.equal(code, 0, `${name}: ${output()}`);
    assert.ok(model.requests.length > script.length, `${name} ended after ${model.requests.length} steps: ${output()}`);
    return model.requests;
  });
  return { requests: model.requests, done };
}

function start({ sandbox, path }, [program, ...args], env) {
  const variables = { ...sandbox.env, PATH: process.env.PATH, SHELL: "/bin/bash", PWD: path, ...env };
  const child = spawn(program, args, { cwd: path, env: variables, timeout: 420_000 });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => output += chunk);
  sandbox.onRemove(() => child.kill());
  return { child, output: () => output };
}

function codexProvider(url) {
  return ["-c", `model_providers.mock={name="mock",base_url="${url}/v1",env_key="MOCK_KEY",wire_api="responses"}`];
}

/** The hooks that Codex would show under /hooks, each with the hash that trusting it stores. */
async function listCodexHooks(repo) {
  const { child, output } = start(repo, [...CODEX, ...codexProvider("http://127.0.0.1"), "app-server"]);
  async function ask(id, method, params) {
    child.stdin.write(`${JSON.stringify({ id, method, params })}\n`);
    return JSON.parse((await eventually(() => output().match(`\\{"id":${id},.*\\n`)))[0]).result;
  }
  await ask(1, "initialize", { clientInfo: { name: "test", version: "1" } });
  const { data } = await ask(2, "hooks/list", { cwds: [repo.path] });
  child.stdin.end();
  return data[0].hooks;
}
