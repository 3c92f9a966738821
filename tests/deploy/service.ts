// A project that deploys a real HTTP server to a loopback port of the test's own.
import fs from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { Place } from "../harness.ts";

/** It answers with its version, writes to both streams on every request, and is unwell if its version says so. */
const SERVER = `const [port, version] = Deno.args;
Deno.serve({ hostname: "127.0.0.1", port: Number(port) }, () => {
  console.log("request");
  console.error("request");
  return new Response(version, { status: version.startsWith("bad") ? 503 : 200 });
});
`;

/** Stops the server that it last started, and starts the version of the commit that it is given. */
const START = `if test -f "$STATE/pid"; then kill "$(cat "$STATE/pid")"; sleep 0.2; fi
"$DENO" run --no-config --allow-net=127.0.0.1 server.js "$PORT" "$(git show "$1:version")" &
echo $! > "$STATE/pid"
`;

/** Serves `handler` on a free loopback port until the sandbox goes; gives its origin. */
export async function serve(sandbox, handler) {
  const server = createServer(handler);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => (server.closeAllConnections(), new Promise((resolve) => server.close(resolve)));
  sandbox.onRemove(close);
  return { origin: `http://127.0.0.1:${server.address().port}`, close };
}

export function isAlive(pid) {
  try {
    process.kill(Number(pid), 0);
    // Where nothing reaps orphans, a process that has ended stays listed.
    return !fs.existsSync(`/proc/${Number(pid)}`) ||
      !/\) Z /.test(fs.readFileSync(`/proc/${Number(pid)}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** A repository with one check, which fails while a file named "broken" exists. `state` is a folder outside it. */
export class Project extends Place {
  constructor(sandbox, files = {}) {
    super(sandbox, sandbox.repo({ version: "v1", ...files }).path);
    this.state = sandbox.folder("state");
    sandbox.env.STATE = this.state.path;
    this.fmg("checks set test -- test ! -e broken");
  }

  /** Sets `deploy.*` keys. A command given as text is a shell's. */
  configure(settings) {
    for (const [key, value] of Object.entries(settings)) {
      const typed = key.endsWith("command")
        ? JSON.stringify(Array.isArray(value) ? value : ["sh", "-c", value])
        : value;
      this.fmg(`config set deploy.${key}`, String(typed));
    }
    return this;
  }

  /** What a command wrote into the state folder, if it did. */
  noted(name) {
    return fs.existsSync(join(this.state.path, name)) ? this.state.read(name).trim() : undefined;
  }

  /** Runs fmg without blocking the test's own servers; gives the envelope and `exit`. */
  async later(line) {
    const { code, stdout } = await this.start(`--json ${line}`).done;
    return { ...JSON.parse(stdout), exit: code };
  }

  get history() {
    return this.fmg("deploy history").map(({ status }) => status);
  }
}

/** A project whose deploy and rollback commands start the server. */
export async function serverProject(sandbox) {
  const project = new Project(sandbox, { "server.js": SERVER, "start.sh": START });
  const { origin, close } = await serve(sandbox);
  await close();
  Object.assign(sandbox.env, { DENO: Deno.execPath(), PORT: new URL(origin).port, DENO_NO_UPDATE_CHECK: "1" });
  sandbox.onRemove(() => isAlive(project.noted("pid")) && process.kill(Number(project.noted("pid")), "SIGKILL"));
  project.configure({
    command: 'sh start.sh "$FMG_COMMIT"',
    rollback_command: 'sh start.sh "$FMG_PREVIOUS_COMMIT"',
    health_url: `${origin}/health`,
  });
  return { project, served: async () => await (await fetch(origin, { headers: { connection: "close" } })).text() };
}
