// A repository, a scripted server, and a way to run jobs between them in a process with none of the caller's variables.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { FMG, ROOT } from "../harness.ts";
import { scriptedServer } from "./scripted_server.ts";

/** The release binary's runtime, which starts from source far sooner than Deno does with a cold cache. */
const BUN = join(
  dirname(
    createRequire(fs.realpathSync(join(ROOT, "node_modules/bun/package.json")))
      .resolve(`@oven/bun-${process.platform}-${process.arch === "arm64" ? "aarch64" : process.arch}/package.json`),
  ),
  "bin/bun",
);

/** No pattern of the guard's matches it, so only knowing its value can hide it. */
export const KEY = "plain-words-7-as-a-key";

/** The config of an outside MCP server for the backend role, and the secret that it needs. */
export const TRACKER = {
  command: [BUN, "--no-env-file", "--no-install", join(ROOT, "tests/workers/tracker_server.ts")],
  env: ["TRACKER_TOKEN"],
  roles: ["backend"],
};
export const TRACKER_TOKEN = "plain-words-9-as-a-token";

/** How a user points each provider at a server. */
export const PROVIDERS = {
  "anthropic": (url) => ({ env: { ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: url } }),
  "openai": (url) => ({ env: { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `${url}/v1` } }),
  "openai responses": (url) => ({ ...PROVIDERS.openai(url), config: { "llm.api": "responses" } }),
  "azure": (url) => ({ env: { AZURE_OPENAI_API_KEY: KEY, AZURE_OPENAI_ENDPOINT: url }, config: { "llm.model": "d" } }),
  "github-models": (url) => ({ env: { GITHUB_MODELS_TOKEN: KEY, GITHUB_MODELS_BASE_URL: url } }),
  "ollama": (url) => ({ env: { OLLAMA_BASE_URL: url, OLLAMA_API_KEY: KEY } }),
  "llama.cpp": (url) => ({ env: { FORGE_LLM_PROVIDER: "llama.cpp", LLAMA_BASE_URL: url, LLAMA_API_KEY: KEY } }),
};

/** `provider` is a name above, or such a function. `config` is written to the file, and trusted. */
export async function rig(sandbox, script, { provider = "anthropic", config, files } = {}) {
  const server = await scriptedServer(sandbox, script), setUp = (PROVIDERS[provider] ?? provider)(server.url, sandbox);
  const repo = sandbox.repo(files),
    worktree = repo.worktree("task"),
    settings = { ...setUp.config, ...config };
  Object.assign(sandbox.env, setUp.env);
  if (Object.keys(settings).length > 0) configure(repo, settings).fmg("trust");

  /** Starts jobs in one process. `done` gives `{outcomes, spend, calls}`. */
  function start(jobs = [{}], env = {}) {
    const given = JSON.stringify(jobs.map((job) => ({ worktree: worktree.path, ...job })));
    const args = ["--no-env-file", "--no-install", join(ROOT, "tests/workers/run_jobs.ts"), FMG, given];
    const variables = { ...sandbox.env, BUN_RUNTIME_TRANSPILER_CACHE_PATH: "0", ...env };
    const child = spawn(BUN, args, { cwd: repo.path, env: variables, timeout: 120_000 });
    const output = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"]) child[stream].on("data", (chunk) => output[stream] += chunk);
    const closed = new Promise((resolve) => child.on("close", (_code, signal) => resolve(signal)));
    sandbox.onRemove(() => (child.kill("SIGKILL"), closed));
    const done = closed.then((signal) => {
      assert.equal(output.stderr, "");
      return signal ? undefined : JSON.parse(output.stdout);
    });
    return { child, done, cancel: () => child.stdin.write("\n") };
  }

  /** Runs one job. Gives its result or its error's `code` and `message`, with `progress`, `spend` and `calls`. */
  async function run(job = {}, env = {}) {
    const { outcomes, ...books } = await start([job], env).done;
    return { ...outcomes[0], ...books };
  }

  /** What the activity log holds, as "kind tool subject detail". */
  function activity() {
    const lines = repo.read(".git/fmg/activity/spool.jsonl").split("\n").filter(Boolean).map((line) =>
      JSON.parse(line)
    );
    return lines.map(({ kind, tool, subject, detail }) => [kind, tool, subject, detail].filter(Boolean).join(" "));
  }
  return { repo, worktree, server, requests: server.requests, start, run, activity };
}

/** Writes the config file from dotted keys, without trusting it. */
export function configure(repo, settings) {
  const lines = Object.entries(settings).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);
  return repo.write({ ".sdd/sdd.config.yaml": lines.join("") });
}

/** The files below a folder that hold `text`. */
export function filesHolding(folder, text) {
  return fs.readdirSync(folder, { recursive: true }).map((name) => join(folder, name))
    .filter((path) => fs.lstatSync(path).isFile() && fs.readFileSync(path).includes(text));
}
