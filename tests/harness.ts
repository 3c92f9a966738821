// Scenarios run the built binary in scratch repositories, with real Git and none of the caller's environment.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";

export const ROOT = dirname(import.meta.dirname);
export const FMG = join(ROOT, "dist/fmg");

/** Where a program is on the PATH of whoever runs the tests. Only Git, the shell's tools and Deno are looked up so. */
export function locate(program) {
  return process.env.PATH.split(":").map((folder) => join(folder, program)).find((path) => fs.existsSync(path));
}

/** Runs `body` with a fresh sandbox, and removes it afterwards. */
export function scenario(name, body, options = {}) {
  Deno.test({ name, sanitizeOps: false, sanitizeResources: false, ...options }, async () => {
    const sandbox = new Sandbox();
    try {
      await body(sandbox);
    } finally {
      await sandbox.remove();
    }
  });
}

/** A scratch HOME and TMPDIR, and a PATH with only Git and a few shell tools. */
export class Sandbox {
  path = fs.realpathSync(fs.mkdtempSync(join(os.tmpdir(), "fmg-test-")));
  #cleanups = [];

  constructor(tools = ["git", "sh", "true", "false", "sleep", "cat", "test", "touch", "rm", "yes"]) {
    for (const folder of ["bin", "home", "tmp"]) fs.mkdirSync(join(this.path, folder));
    this.env = {
      PATH: join(this.path, "bin"),
      HOME: join(this.path, "home"),
      TMPDIR: join(this.path, "tmp"),
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_CEILING_DIRECTORIES: this.path,
      GIT_AUTHOR_NAME: "test",
      GIT_COMMITTER_NAME: "test",
      EMAIL: "test@example.invalid",
    };
    this.allow(...tools);
  }

  /** Puts more of the system's programs on the sandbox's PATH. */
  allow(...tools) {
    for (const tool of tools) fs.symlinkSync(locate(tool), join(this.env.PATH, tool));
  }

  /** An empty folder outside Git. */
  folder(name) {
    fs.mkdirSync(join(this.path, name), { recursive: true });
    return new Place(this, join(this.path, name));
  }

  /** A repository on `main` whose first commit holds `files`; with null, one with no commit. */
  repo(files = { "README.md": "shop\n" }, name = "repo") {
    const repo = this.folder(name);
    repo.git("init", "-q", "-b", "main");
    if (files) repo.commit(files);
    return repo;
  }

  onRemove(cleanup) {
    this.#cleanups.push(cleanup);
  }

  async remove() {
    for (const cleanup of this.#cleanups) await cleanup();
    fs.rmSync(this.path, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** A folder to run commands in. */
export class Place {
  constructor(sandbox, path) {
    this.sandbox = sandbox;
    this.path = path;
  }

  /** Runs any program; gives `{code, stdout, stderr}`. Under Deno, `spawnSync` would add the caller's environment. */
  exec(program, args, { env, input } = {}) {
    const variables = Object.entries({ ...this.sandbox.env, ...env }).map(([name, value]) => `${name}=${value}`);
    const options = { cwd: this.path, input, maxBuffer: 1 << 28, timeout: 180_000, encoding: "utf8" };
    const { status, stdout, stderr, error } = spawnSync(
      "/usr/bin/env",
      ["-i", ...variables, program, ...args],
      options,
    );
    if (error) throw error;
    return { code: status, stdout, stderr };
  }

  git(...args) {
    const { code, stdout, stderr } = this.exec(join(this.sandbox.env.PATH, "git"), args);
    assert.equal(code, 0, `git ${args.join(" ")}: ${stderr}`);
    return stdout.trim();
  }

  /** Writes files; a null deletes one. */
  write(files) {
    for (const [name, content] of Object.entries(files)) {
      const path = join(this.path, name);
      fs.mkdirSync(dirname(path), { recursive: true });
      if (content === null) fs.rmSync(path, { recursive: true });
      else fs.writeFileSync(path, content);
    }
    return this;
  }

  read(name) {
    return fs.readFileSync(join(this.path, name), "utf8");
  }

  /** Writes and commits everything; gives the commit's id. */
  commit(files = {}, message = "change") {
    this.write(files).git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", message);
    return this.git("rev-parse", "HEAD");
  }

  /** A linked worktree on a new branch of that name. */
  worktree(name, base = "HEAD") {
    this.git("worktree", "add", "-q", "-b", name, join(this.sandbox.path, name), base);
    return new Place(this.sandbox, join(this.sandbox.path, name));
  }

  /** Runs fmg as a person would. The first argument is split at spaces; the rest go as they are. */
  run(line, ...args) {
    return this.exec(FMG, [...words(line), ...args]);
  }

  /** Runs fmg with --json; gives the envelope and `exit`. */
  json(line, ...args) {
    const { code, stdout, stderr } = this.run(`--json ${line}`, ...args);
    assert.match(stdout, /^[^\n]+\n$/, `one line expected from "${line}": ${stdout}${stderr}`);
    return { ...JSON.parse(stdout), exit: code };
  }

  /** Runs fmg, which must succeed; gives `data`. */
  fmg(line, ...args) {
    const reply = this.json(line, ...args);
    assert.ok(reply.ok && reply.exit === 0, `${line}: ${JSON.stringify(reply)}`);
    return reply.data;
  }

  /** Runs fmg, which must fail with `code`; gives the message. */
  refuses(code, line, ...args) {
    const reply = this.json(line, ...args);
    assert.deepEqual([reply.error?.code, reply.exit], [code, 1], `${line}: ${JSON.stringify(reply)}`);
    assert.ok(reply.error.message.startsWith(`${code}: `));
    return reply.error.message;
  }

  /** Starts fmg without waiting. `done` gives `{code, signal, stdout, stderr}`. */
  start(line, ...args) {
    const child = spawn(FMG, [...words(line), ...args], { cwd: this.path, env: this.sandbox.env });
    const output = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"]) child[stream].on("data", (chunk) => output[stream] += chunk);
    const done = new Promise((resolve) => child.on("close", (code, signal) => resolve({ code, signal, ...output })));
    this.sandbox.onRemove(() => (child.kill("SIGKILL"), done));
    return { child, output, done };
  }

  /** Connects the official MCP client to a server started here. */
  async mcp({ args = [], clientOptions = {}, program = FMG } = {}) {
    const { Client } = await import("@modelcontextprotocol/client");
    const { StdioClientTransport } = await import("@modelcontextprotocol/client/stdio");
    const client = new Client({ name: "test", version: "1" }, clientOptions);
    const server = { command: program, args: [...args, "mcp"], cwd: this.path, env: this.sandbox.env };
    const transport = new StdioClientTransport(server);
    await client.connect(transport);
    this.sandbox.onRemove(() => client.close());
    const raw = (name, input = {}) => client.callTool({ name, arguments: input });
    return {
      client,
      pid: transport.pid,
      raw,
      async call(name, input) {
        const result = await raw(name, input);
        assert.ok(!result.isError, `${name}: ${result.content[0].text}`);
        return JSON.parse(result.content[0].text);
      },
      async refuses(code, name, input) {
        const result = await raw(name, input), { error } = JSON.parse(result.content[0].text);
        assert.ok(result.isError && error.startsWith(`${code}: `), `${name}: ${result.content[0].text}`);
        return error;
      },
    };
  }

  get ledger() {
    return join(this.git("rev-parse", "--path-format=absolute", "--git-common-dir"), "fmg/state.sqlite3");
  }

  /** Runs SQL on the ledger, or another file, through native SQLite. */
  sql(statement, path = this.ledger) {
    const db = new DatabaseSync(path);
    try {
      db.exec("PRAGMA busy_timeout = 10000");
      return /^\s*(select|pragma \w+$)/i.test(statement) ? db.prepare(statement).all() : db.exec(statement);
    } finally {
      db.close();
    }
  }
}

function words(line) {
  return line.split(" ").filter(Boolean);
}

/** Waits until `condition` gives something, and gives that. */
export async function eventually(condition, what = String(condition)) {
  for (const deadline = Date.now() + 30_000; Date.now() < deadline;) {
    const value = await condition();
    if (value) return value;
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  assert.fail(`gave up waiting for ${what}`);
}
