import type * as childProcess from "node:child_process";

/** `spawn` of node:child_process, loaded on first use: most commands start no process, and loading costs 2 ms. */
export function spawn(
  program: string,
  args: string[],
  options: childProcess.SpawnOptionsWithoutStdio,
): childProcess.ChildProcessWithoutNullStreams {
  return process.getBuiltinModule("node:child_process").spawn(program, args, options);
}

/** `spawnSync` of node:child_process, loaded on first use. */
export function spawnSync(
  program: string,
  args: string[],
  options: childProcess.SpawnSyncOptions,
): childProcess.SpawnSyncReturns<string | Buffer> {
  return process.getBuiltinModule("node:child_process").spawnSync(program, args, options);
}

/** Git sets these for its hooks. Inherited, they would point a child at another worktree than its folder's. */
const REPOSITORY_VARIABLES =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|PREFIX|\w+_PATHSPECS)$/;

/** The model providers' keys. Children, Git's hooks included, run code that a model wrote. */
export const KEY_VARIABLES = [
  ...["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN"],
  ...["OPENAI_API_KEY", "CODEX_API_KEY", "AZURE_OPENAI_API_KEY", "AZURE_API_KEY", "GITHUB_MODELS_TOKEN"],
  ...["OLLAMA_API_KEY", "LLAMA_API_KEY"],
];

const withheld: Record<string, string> = {};

/** The providers' keys that this process was started with, by variable. It takes them out of the environment. */
export function providerKeys(): Readonly<Record<string, string>> {
  for (const name of KEY_VARIABLES) {
    // A file saved with CRLF leaves a carriage return at the end of each value.
    const key = process.env[name]?.trim();
    if (key) withheld[name] = key;
    if (key !== undefined) delete process.env[name];
  }
  return withheld;
}

const forServers: Record<string, string> = {};

/** The secrets of outside MCP servers, by variable. It first takes those in `variables` out of the environment. */
export function serverSecrets(variables: string[] = []): Readonly<Record<string, string>> {
  for (const name of variables) {
    const secret = process.env[name]?.trim();
    if (secret) forServers[name] = secret;
    delete process.env[name];
  }
  return forServers;
}

/** This process's environment, as its children should see it. */
export function childEnvironment(): Record<string, string | undefined> {
  // They are deleted rather than left out, because Deno's `spawnSync` passes on the whole environment regardless.
  for (const name of Object.keys(process.env)) if (REPOSITORY_VARIABLES.test(name)) delete process.env[name];
  providerKeys();
  return { ...process.env };
}
