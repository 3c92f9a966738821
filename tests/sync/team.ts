// Several clones of one remote, so that a scenario says only what is special about it.
import { spawn } from "node:child_process";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { eventually, Place } from "../harness.ts";
import { Worker } from "../work.ts";

/** A bare repository whose first commit holds `files`. */
export class Hub extends Place {
  constructor(sandbox, files, ...initFlags) {
    super(sandbox, sandbox.folder("hub.git").path);
    this.git("init", "-q", "--bare", "-b", "main", ...initFlags);
    this.url = this.path;
    const seed = sandbox.folder("seed");
    seed.git("init", "-q", "-b", "main", ...initFlags);
    seed.commit(files ?? { "README.md": "shop\n" });
    seed.git("push", "-q", this.path, "main");
  }

  /** From now on clones reach it through a `git daemon` on loopback. */
  async serve() {
    const port = await new Promise((resolve) => {
      const server = createServer().listen(0, "127.0.0.1", () => {
        const { port } = server.address();
        server.close(() => resolve(port));
      });
    });
    const flags = ["--listen=127.0.0.1", `--port=${port}`, "--export-all", "--enable=receive-pack", "--reuseaddr"];
    const program = join(this.git("--exec-path"), "git-daemon");
    const daemon = spawn(program, [...flags, `--base-path=${this.sandbox.path}`], {
      env: this.sandbox.env,
      stdio: "ignore",
    });
    const ended = new Promise((resolve) => daemon.on("close", resolve));
    this.stop = () => (daemon.kill("SIGKILL"), ended);
    this.sandbox.onRemove(this.stop);
    await eventually(() =>
      new Promise((resolve) => {
        const socket = connect(port, "127.0.0.1", () => (socket.destroy(), resolve(true)));
        socket.on("error", () => resolve(false));
      })
    );
    this.url = `git://127.0.0.1:${port}/hub.git`;
    return this;
  }

  /** A fresh clone, whose Git user has its name. */
  clone(name, ...flags) {
    this.git("clone", "-q", "-c", `user.name=${name}`, ...flags, this.url, join(this.sandbox.path, name));
    return new Place(this.sandbox, join(this.sandbox.path, name));
  }

  get stateRefs() {
    return this.git("for-each-ref", "--format=%(refname)", "refs/fmg").split("\n").filter(Boolean);
  }

  /** What a clone has published. */
  stateOf(clone) {
    return JSON.parse(this.git("cat-file", "blob", `refs/fmg/peers/${idOf(clone)}:state.json`));
  }

  /** Publishes any payload, or any text, as the clone with that id. */
  publish(cloneId, payload, file = "state.json") {
    const feed = (input, ...args) => this.exec("git", args, { input }).stdout.trim();
    const blob = feed(typeof payload === "string" ? payload : JSON.stringify(payload), "hash-object", "-w", "--stdin");
    const commit = this.git("commit-tree", "-m", "state", feed(`100644 blob ${blob}\t${file}\n`, "mktree"));
    this.git("update-ref", `refs/fmg/peers/${cloneId}`, commit);
  }

  /** Installs a hook on the remote, or with null removes it. */
  hook(name, script) {
    installHook(this, `hooks/${name}`, script);
  }
}

export function installHook(place, path, script) {
  place.write({ [path]: script === null ? null : `#!/bin/sh\n${script}\n` });
  if (script !== null) Deno.chmodSync(join(place.path, path), 0o755);
}

export function idOf(clone) {
  return JSON.parse(clone.read(".git/fmg/clone.json")).id;
}

/** An id of that kind, made of one number. */
export function madeUp(prefix, number) {
  return `${prefix}_${number.toString(16).padStart(8, "0").repeat(4)}`;
}

/** A valid payload with one agent, which has an intent for each of `works`. */
export function payloadOf(number, works = [], sent_at = new Date().toISOString()) {
  const agent = { id: madeUp("agt", number), name: `agent${number}`, registered_at: sent_at, last_seen_at: sent_at };
  const intents = works.map((work, index) => ({
    ...{
      id: madeUp("int", number * 100_000 + index),
      agent_id: agent.id,
      task: "task",
      summary: `w${number}x${index}`,
    },
    ...{ scopes: [], depends_on: [], status: "IN_PROGRESS", created_at: sent_at, updated_at: sent_at, claims: [] },
    ...work,
  }));
  return {
    format: 1,
    name: `peer${number}`,
    sent_at,
    branches: [],
    agents: [agent],
    intents,
    landed: [],
    messages: [],
    votes: [],
  };
}

/** Syncs each in turn; gives the last report. */
export function syncAll(...clones) {
  return clones.map((clone) => clone.fmg("sync")).at(-1);
}

/** Two clones with a HIGH conflict between their agents, which both have seen. */
export function clashAcross(hub) {
  const [east, west] = [hub.clone("east"), hub.clone("west")];
  const ana = new Worker(east, "ana", ["symbol:PaymentService=replace"], {
    summary: "Replace PaymentService with Stripe",
  });
  const ben = new Worker(west, "ben", ["symbol:PaymentService=extend"], { summary: "Add PayPal to PaymentService" });
  syncAll(east, west, east);
  return { east, west, ana, ben, conflict: ana.high[0].id };
}

export function statusOf(clone, conflictId) {
  return clone.fmg("conflicts list").find(({ id }) => id === conflictId)?.status;
}

export function lastEvent(clone) {
  return clone.fmg("status").as_of_event;
}
