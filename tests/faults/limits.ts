// deno task limits [WORD]: gives fmg input past each limit of docs/limits.md, under a cap on its memory. Linux only.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { FMG, locate, Sandbox } from "../harness.ts";
import { task } from "../pipeline/team.ts";
import { Hub, madeUp, payloadOf } from "../sync/team.ts";
import { serve } from "../ui/served.ts";
import { checkedRepo, Worker } from "../work.ts";

const GIGABYTE = 1 << 30, MOST_SECONDS = 120;
const FLOOD = `head -c ${GIGABYTE} /dev/zero`;
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index + 1));

/** Runs fmg with `feed`'s output as its input; gives what it printed, and its peak memory. */
async function capped(place, line, { feed = "true", args = [] } = {}) {
  const script = `exec ${locate("prlimit")} --data=${2 * GIGABYTE} "$@" < <(${feed})`, started = Date.now();
  const child = spawn(locate("bash"), ["--norc", "-c", script, "bash", FMG, ...line.split(" "), ...args], {
    cwd: place.path,
    env: place.sandbox.env,
  });
  let output = "", megabytes = 0;
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => output += chunk);
  const watch = setInterval(() => megabytes = peakOf(child.pid) || megabytes, 2);
  const deadline = setTimeout(() => child.kill("SIGKILL"), MOST_SECONDS * 1000);
  await new Promise((resolve) => child.on("close", resolve));
  clearInterval(watch);
  clearTimeout(deadline);
  return { output, megabytes, ms: Date.now() - started };
}

function peakOf(pid) {
  try {
    return Math.round(/VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 1024);
  } catch {
    return 0;
  }
}

/** Makes a file of a gigabyte that takes no room. */
function huge(place, path, size = GIGABYTE) {
  fs.truncateSync(join(place.write({ [path]: "" }).path, path), size);
  return place;
}

function fed(place, line, message) {
  return capped(place.write({ "../input": JSON.stringify(message) }), line, { feed: "cat ../input; echo" });
}

function beforeCommand(repo, command) {
  const event = { session_id: "s", cwd: repo.path, tool_name: "Bash", tool_input: { command } };
  return fed(repo, "hook pre-tool --client claude", event);
}

/** Two branches that add `count` source files of about `bytes` each, and a manifest that could affect them all. */
function withSources(repo, count, bytes) {
  const source = (n) =>
    many(Math.ceil(bytes / 70), (k) => `export function f${n}_${k}(a: number) { return g(a, ${k}) + a.b.c; }\n`).join(
      "",
    );
  repo.worktree("ana").commit(Object.fromEntries(many(count, (n) => [`src/${n % 50}/a${n}.ts`, source(n)])));
  repo.worktree("ben").commit({ "package.json": "{}", "b.ts": 'import { f1_1 } from "./src/1/a1";\nf1_1(2);\n' });
  return repo;
}

function syncWith(sandbox, payload) {
  const hub = new Hub(sandbox);
  hub.publish(madeUp("cln", 1), payload);
  return capped(hub.clone("east"), "sync");
}

const SPEC = "# A\n\n## Acceptance criteria\n\n- AC-001: It is.\n", BEGIN = "work begin --name a --summary";

/** Each gives a run, and what that must say. */
const CASES = {
  "hook event": [(repo) => capped(repo, "hook pre-tool --client claude", { feed: FLOOD }), /over 64 MiB/],
  "MCP message": [(repo) => capped(repo, "mcp", { feed: FLOOD }), /over 10 MiB/],
  "step from standard input": [(repo) => capped(repo, "step submit a --from -", { feed: FLOOD }), /over 1 MiB/],
  "HTTP body": [async (repo) => {
    const { send, child } = await serve(repo), started = Date.now();
    const { error } = await send("POST /v1/agents/register", "x".repeat(200 << 20));
    return { output: error.message, megabytes: peakOf(child.pid), ms: Date.now() - started };
  }, /2 MiB/],
  "summary": [(repo) => capped(repo, BEGIN, { args: ["x".repeat(100_000)] }), /16384 characters/],
  "scopes": [(repo) => capped(repo, `${BEGIN} a ${many(501, (n) => `--scope env:A${n}=add`).join(" ")}`), /500 items/],
  "scope's key": [(repo) => capped(repo, `${BEGIN} a --scope file:${"a".repeat(100_000)}`), /1024 characters/],
  "glob": [(repo) => capped(repo, `${BEGIN} a --scope file:${"{a,b}".repeat(100)}=add`), /64 alternatives/],
  "shell command": [(repo) => beforeCommand(repo, "ls;".repeat(10 << 20)), /deny.*2 MiB/],
  "shell command's steps": [(repo) => beforeCommand(repo, "ls;".repeat(600_000)), /deny/],
  "shell command's expansion": [(repo) => beforeCommand(repo, `a=xxxx;${"a=$a$a;".repeat(40)} ls $a`), /deny/],
  "shell command's depth": [(repo) => beforeCommand(repo, `${"$(".repeat(100_000)}ls${")".repeat(100_000)}`), /deny/],
  "shell command's braces": [(repo) => beforeCommand(repo, `rm -r ${"{a,b}".repeat(100)}`), /deny/],
  "shell command's heredocs": [(repo) => beforeCommand(repo, `cat ${"<<A ".repeat(100_000)}`), /deny.*heredocs/],
  "metadata": [(repo) => {
    repo.fmg("agent register --name a");
    return capped(repo, "intent publish --agent a --task a --summary a --metadata-json", {
      args: [JSON.stringify({ a: "a".repeat(100_000) })],
    });
  }, /64 KiB/],
  "config": [(repo) => capped(huge(repo, ".sdd/sdd.config.yaml"), "config validate"), /over 1 MiB/],
  "config's depth": [
    (repo) => capped(repo.write({ ".sdd/sdd.config.yaml": "[".repeat(1e6) }), "config validate"),
    /100 levels/,
  ],
  "config's keys": [
    (repo) =>
      capped(repo.write({ ".sdd/sdd.config.yaml": many(80_000, (n) => `k${n}: 1\n`).join("") }), "config validate"),
    /100000 tokens/,
  ],
  "spec": [(repo) => capped(huge(repo, "spec.md"), "spec checklist spec.md"), /over 1 MiB/],
  "criteria": [
    (repo) =>
      capped(
        repo.write({ "spec.md": SPEC + many(50_000, (n) => `- AC-${n + 100}: A.\n`).join("") }),
        "spec analyze spec.md",
      ),
    /500 criteria/,
  ],
  "tasks": [
    (repo) =>
      capped(
        repo.write({
          "a/spec.md": SPEC,
          "a/plan.md": "# A\n\nB.\n",
          "a/tasks.md": many(8000, (n) => task(`T${n}`)).join(""),
        }),
        "spec analyze a",
      ),
    /200 tasks/,
  ],
  "spec's checks": [
    (repo) =>
      capped(
        repo.write({ "spec.md": `${SPEC}\n## Checks\n\n${many(30_000, (n) => `- c${n}: \`sh ${n}\`\n`).join("")}` }),
        "spec analyze spec.md",
      ),
    /20 checks/,
  ],
  "task's scopes": [
    (repo) =>
      capped(
        repo.write({
          "a/spec.md": SPEC,
          "a/plan.md": "# A\n\nB.\n",
          "a/tasks.md": task("T001", { scopes: many(40_000, (n) => `file:${n}=add`).join(", ") }),
        }),
        "spec analyze a",
      ),
    /100 scopes/,
  ],
  "principles": [
    (repo) =>
      capped(
        repo.write({
          ".sdd/constitution.md": `## Principles\n\n${many(3000, (n) => `### P${n}: A\n\nB.\n`).join("")}`,
        }),
        "constitution show",
      ),
    /100 principles/,
  ],
  "constitution": [
    (repo) => capped(repo.write({ ".sdd/constitution.md": "# P1: A\n".repeat(100_000) }), "constitution show"),
    /60000/,
  ],
  "template": [
    (
      repo,
    ) => (repo.sandbox.env.FORGE_LLM_PROVIDER = "stub",
      capped(repo.write({ ".sdd/templates/discovery.md": "a".repeat(1e6) }), "run Notes")),
    /50000/,
  ],
  "artifact": [(repo) => {
    const { step } = repo.fmg("step next Notes");
    return capped(repo.write({ "../a.md": "a".repeat(1e6) }), `step submit ${step} --from ../a.md`);
  }, /200000/],
  "roles": [
    (repo) => capped(repo.write(Object.fromEntries(many(5000, (n) => [`.sdd/roles/r${n}.md`, "A."]))), "team list"),
    /200/,
  ],
  "role": [(repo) => capped(huge(repo, ".sdd/roles/a.md"), "team list"), /over 1 MiB/],
  "role's text": [(repo) => capped(repo.write({ ".sdd/roles/a.md": "a".repeat(1e6) }), "team list"), /100000/],
  "import's files": [
    (repo) =>
      capped(
        repo.write({ "1/spec.md": SPEC, ...Object.fromEntries(many(20_000, (n) => [`1/${n}.md`, ""])) }),
        "import 1",
      ),
    /500 files/,
  ],
  "idea's text": [(repo) => capped(repo.write({ "idea.md": "a".repeat(1e6) }), "run --from idea.md"), /100000/],
  "ADR": [(repo) => capped(huge(repo, "docs/adr/0001-a.md"), "decisions list"), /over 1 MiB/],
  "import": [(repo) => capped(huge(repo.write({ "1/spec.md": SPEC }), "1/b.md"), "import 1"), /20 M/],
  "idea": [(repo) => capped(huge(repo, "idea.md"), "run --from idea.md"), /over 1 MiB/],
  "client's settings": [(repo) => capped(huge(repo, "../home/.claude.json"), "setup claude"), /64 MiB/],
  "uncommitted files": [(repo) => {
    const ana = huge(new Worker(repo, "ana", []), "data");
    return capped(ana, `changeset publish --agent ana --intent ${ana.intent} --summary a`);
  }, /512 MiB/],
  "uncommitted source": [(repo) => (withSources(repo, 1, 1), capped(huge(repo, "a.ts"), "scan")), /a\.ts/],
  "committed source": [(repo) => {
    const ana = new Worker(withSources(repo, 1, 1), "cat", []);
    huge(ana, "c.ts", 300 << 20).commit();
    return capped(ana, `changeset publish --agent cat --intent ${ana.intent} --summary a`);
  }, /c\.ts/],
  "untracked files": [
    (repo) => capped(repo.write(Object.fromEntries(many(30_000, (n) => [`deps/${n % 99}/${n}.js`, ""]))), "scan"),
    /30000 untracked files/,
  ],
  "changed files": [(repo) => capped(withSources(repo, 20_000, 200), "scan"), /5000 files/],
  "changed bytes": [(repo) => capped(withSources(repo, 1000, 60_000), "scan"), /16 MB/],
  "check's output": [(repo) => {
    repo.fmg("checks set test -- sh -c", `${FLOOD}; ${FLOOD} >&2`);
    const ana = new Worker(repo, "ana", []);
    return capped(ana, `changeset validate ${ana.publish()}`);
  }, /^pass/],
  "clones": [(repo) => {
    const hub = new Hub(repo.sandbox), commit = hub.git("rev-parse", "main");
    const input = many(5000, (n) => `create refs/fmg/peers/${madeUp("cln", n)} ${commit}\n`).join("");
    hub.exec("git", ["update-ref", "--stdin"], { input });
    return capped(hub.clone("east"), "sync");
  }, /\b500\b/],
  "sync payload's glob": [
    (repo) =>
      syncWith(
        repo.sandbox,
        payloadOf(1, [{ scopes: [{ kind: "file", key: "{a,b}".repeat(200), operation: "add" }] }]),
      ),
    /too intricate/,
  ],
  "sync payload's findings": [
    (repo) =>
      syncWith(
        repo.sandbox,
        payloadOf(1, many(10_000, () => ({ scopes: [{ kind: "env", key: "A", operation: "remove" }] }))),
      ),
    /20,000 findings/,
  ],
  "sync payload": [(repo) => syncWith(repo.sandbox, " ".repeat(200 << 20)), /8 MiB/],
  "sync payload's intents": [(repo) => syncWith(repo.sandbox, payloadOf(1, many(10_001, () => ({})))), /10000 items/],
};

for (const [name, [run, expected]] of Object.entries(CASES).filter(([name]) => name.includes(Deno.args[0] ?? ""))) {
  const sandbox = new Sandbox();
  try {
    sandbox.allow("head");
    const { output, megabytes, ms } = await run(checkedRepo(sandbox));
    console.log(`${name.padEnd(28)}${`${ms} ms`.padStart(9)}${`${megabytes} MB`.padStart(9)}`);
    assert.ok(expected.test(output), `${expected} is not in: ${output.slice(0, 300)}`);
  } catch (error) {
    console.log(`  FAILED ${name}: ${error.message}`);
    process.exitCode = 1;
  } finally {
    await sandbox.remove();
  }
}
