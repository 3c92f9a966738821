// Real clients, each on a scripted model. What they were told is read from the requests that the model received.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { FMG, Place, scenario } from "../harness.ts";
import { Worker } from "../work.ts";
import { DRIVERS, setUp, startClient } from "./drivers.ts";

const SHOP = {
  "src/price.ts": "export function total(cents: number) {\n  return cents;\n}\n",
  "src/index.ts": "export {};\n",
};
const RENAME = "sed -i s/total/sum/ src/price.ts";
const NEW_USE = 'import { total } from "./price";\nexport const due = total(5);\n';

const run = async (name, place, script) => await (await startClient(name, place, script)).done;
const times = (request, text) => request.split(text).length - 1;
const briefedAs = (request) => [...request.matchAll(/You are agent (agt_\w+)/g)].at(-1)?.[1];

function gate() {
  const { promise, resolve } = Promise.withResolvers();
  return { open: () => resolve(), passed: promise };
}

for (
  const [first, second] of [["claude", "codex"], ["codex", "claude"], ["gemini", "opencode"], ["opencode", "gemini"]]
) {
  scenario(`${first} renames what ${second} starts to use, and both are told once`, async (sandbox) => {
    const repo = sandbox.repo(SHOP), [one, other] = [DRIVERS[first], DRIVERS[second]];
    await setUp(repo, first, second);
    const ana = repo.worktree("ana"), ben = repo.worktree("ben"), renamed = gate(), used = gate();
    const renamer = await startClient(first, ana, [
      one.shell(RENAME),
      () => (renamed.open(), used.passed.then(() => one.shell("echo one"))),
      one.shell("echo two"),
    ]);
    const user = await startClient(second, ben, [
      () => renamed.passed.then(() => other.write(join(ben.path, "src/checkout.ts"), NEW_USE)),
      () => (used.open(), other.shell("echo one")),
    ]);
    const [ofRenamer, ofUser] = await Promise.all([renamer.done, user.done]);

    const notice = "HIGH missing_symbol between your work";
    assert.deepEqual(ofRenamer.map((request) => times(request, notice)), [0, 0, 1, 1]);
    assert.deepEqual(ofUser.map((request) => times(request, notice)), [0, 1, 1]);
    for (const told of [ofRenamer[2], ofUser[1]]) {
      assert.match(told, /missing_symbol between.*total.*src\/checkout\.ts/);
    }
    const changes = repo.fmg("activity --kind change").map(({ client, subject }) => `${client} ${subject}`);
    assert.deepEqual(changes, [`${first} src/price.ts`, `${second} src/checkout.ts`]);
    assert.equal(repo.git("status", "--porcelain"), "");
  });
}

for (const [name, driver] of Object.entries(DRIVERS)) {
  scenario(`${name} is guarded, and is one agent to hooks and MCP, wherever it starts`, async (sandbox) => {
    const repo = sandbox.repo(SHOP);
    await setUp(repo, name);
    const { clients: [health] } = repo.fmg(`doctor --client ${name}`);
    assert.deepEqual([health.ready, health.warning], [true, null]);
    repo.git("worktree", "add", "-q", "trees/nested");
    const folders = [
      repo.path,
      join(repo.path, "src"),
      join(repo.path, "trees/nested"),
      join(repo.worktree("outside").path, "src"),
    ];

    for (const [index, folder] of folders.entries()) {
      const requests = await run(name, new Place(sandbox, folder), [
        driver.shell("echo DEBUG=1 > .env"),
        driver.shell("touch allowed"),
        driver.mcp("begin_work", { summary: `Plan ${index}` }),
      ]);
      assert.match(requests[1], /fmg denied this call \(secret-file\)/, folder);
      assert.deepEqual([".env", "allowed"].map((file) => fs.existsSync(join(folder, file))), [false, true]);
      const [work] = repo.fmg("work query --limit 1");
      assert.equal(work.intent.summary, `Plan ${index}`);
      assert.equal(work.intent.agent_id.slice(0, 12), briefedAs(requests[0]));
      if (index === 0) assert.match(requests[0], /Coordinate with the other coding agents|fmg\/SKILL\.md/);
      else assert.match(requests[0], /plans \\"Plan 0\\"/);
    }
    assert.equal(repo.fmg("agent list").length, folders.length);
  });

  scenario(`${name} hears of a plan when it edits, and of a message after a command that fails`, async (sandbox) => {
    const repo = sandbox.repo(SHOP), ben = repo.worktree("ben");
    await setUp(repo, name);
    repo.fmg("work begin --name ana --summary Rework --scope symbol:total=replace");
    const send = () =>
      repo.fmg(`coordinate send --from ana --to ${repo.fmg("agent list")[1].id} --message Wait-for-me`);
    const requests = await run(name, ben, [
      driver.write(join(ben.path, "src/checkout.ts"), NEW_USE),
      () => (send(), driver.shell("test -e missing")),
      driver.mcp("status", {}),
    ]);
    assert.equal(ben.read("src/checkout.ts"), NEW_USE);
    assert.deepEqual(requests.map((request) => times(request, "will replace in int_")), [0, 1, 1, 1]);
    assert.deepEqual(requests.map((request) => times(request, "Wait-for-me")), [0, 0, 1, 1]);
  });

  scenario(`${name} sees nothing of fmg in a repository that was not set up`, async (sandbox) => {
    const other = sandbox.repo(SHOP, "other");
    await setUp(sandbox.repo(SHOP), name);
    const requests = await run(name, other, [driver.shell("echo DEBUG=1 > .env")]);
    assert.equal(other.read(".env"), "DEBUG=1\n");
    assert.equal(
      requests.at(-1).replaceAll(/fmg-(test|isolated)/g, "").match(/.{0,80}(fmg|begin_work).{0,80}/)?.[0],
      undefined,
    );
    assert.ok(!fs.existsSync(join(other.path, ".git/fmg")));
  });

  scenario(`${name} works in the worktree of a bare repository`, async (sandbox) => {
    const source = sandbox.repo(SHOP), bare = sandbox.folder("shop.git");
    bare.git("clone", "-q", "--bare", source.path, ".");
    await setUp(bare.worktree("ana"), name);
    const requests = await run(name, bare.worktree("ben"), [driver.mcp("register_agent", { name: "ben" })]);
    assert.deepEqual(bare.fmg("agent list").map(({ id, name }) => [id.slice(0, 12), name]), [[
      briefedAs(requests[0]),
      "ben",
    ]]);
  });

  if (!driver.subagent) continue;
  scenario(`a subagent of ${name} is an agent of its own`, async (sandbox) => {
    const repo = sandbox.repo(SHOP);
    await setUp(repo, name);
    const requests = await run(name, repo, [
      driver.subagent("Register."),
      driver.mcp("register_agent", { name: "child" }),
      null,
      driver.mcp("register_agent", { name: "parent" }),
    ]);
    assert.deepEqual(repo.fmg("agent list").map(({ id, name }) => [id.slice(0, 12), name]), [
      [briefedAs(requests[0]), "parent"],
      [briefedAs(requests[1]), "child"],
    ]);
  });
}

scenario("codex stays guarded in a working folder outside the repository", async (sandbox) => {
  const repo = sandbox.repo(SHOP), outside = sandbox.folder("tmp/elsewhere");
  await setUp(repo, "codex");
  const requests = await run("codex", repo, [DRIVERS.codex.shell(`echo DEBUG=1 > ${repo.path}/.env`, outside.path)]);
  assert.match(requests[1], /fmg denied this call/);
  assert.ok(!fs.existsSync(join(repo.path, ".env")));
});

scenario("fmg reads the code from inside codex's sandbox", async (sandbox) => {
  const repo = sandbox.repo(SHOP);
  await setUp(repo, "codex");
  const requests = await run("codex", repo, [DRIVERS.codex.shell(`${FMG} map`)]);
  assert.match(requests[1], /1: export function total/);
});

scenario("claude keeps its hooks in a worktree that has settings of its own", async (sandbox) => {
  const repo = sandbox.repo({ ...SHOP, ".claude/settings.json": "{}\n" });
  await setUp(repo, "claude");
  const ana = repo.worktree("ana").write({ ".claude/settings.local.json": '{"permissions":{"allow":["Bash(ls)"]}}' });
  const requests = await run("claude", ana, [DRIVERS.claude.shell("echo DEBUG=1 > .env")]);
  assert.match(requests[1], /fmg denied this call/);
});

scenario("a subagent of codex, which runs beside its parent, is an agent of its own", async (sandbox) => {
  const repo = sandbox.repo(SHOP), childDone = gate(), ids = {};
  const register = (name) => DRIVERS.codex.mcp("register_agent", { name });
  await setUp(repo, "codex");
  function either(request) {
    if (briefedAs(request) === ids.parent) return childDone.passed.then(() => register("parent"));
    if (ids.child) return childDone.open();
    ids.child = briefedAs(request);
    return register("child");
  }
  const spawn = { name: "spawn_agent", namespace: "multi_agent_v1", input: { message: "Register." } };
  await run("codex", repo, [(request) => (ids.parent = briefedAs(request), spawn), either, either, either]);
  assert.deepEqual(Object.fromEntries(repo.fmg("agent list").map(({ id, name }) => [name, id.slice(0, 12)])), ids);
});

scenario("codex is told what to use when its sandbox stops a command that writes to the ledger", async (sandbox) => {
  const repo = sandbox.repo(SHOP);
  await setUp(repo, "codex");
  const { shell, mcp } = DRIVERS.codex;
  const requests = await run("codex", repo, [shell(`${FMG} notes add Cents`), mcp("add_note", { text: "Cents" })]);
  assert.match(requests[1], /sandbox may keep Git's folder read-only: there, use fmg's MCP tools/);
  assert.deepEqual(repo.fmg("notes list").map(({ text }) => text), ["Cents"]);
});

for (const [name, driver] of Object.entries(DRIVERS)) {
  scenario(`${name} runs no denied command after its worktree is deleted`, async (sandbox) => {
    const repo = sandbox.repo(SHOP), ana = repo.worktree("ana"), secrets = join(repo.path, ".env");
    await setUp(repo, name);
    const removeWorktree = () => repo.git("worktree", "remove", "--force", ana.path);
    const client = await startClient(name, ana, [
      driver.shell("true"),
      () => (removeWorktree(), driver.shell(`echo DEBUG=1 > ${secrets}`, repo.path)),
      driver.shell(`echo DEBUG=1 > ${secrets}`),
    ]);
    // A client may give up without its folder.
    await client.done.catch(() => {});
    assert.ok(!fs.existsSync(ana.path));
    assert.ok(!fs.existsSync(secrets));
  });
}

scenario("every client waits for a check that takes longer than a tool call usually may", async (sandbox) => {
  const repo = sandbox.repo(SHOP);
  await setUp(repo, ...Object.keys(DRIVERS));
  repo.fmg("checks set test --timeout-seconds 600 -- sleep 330");
  await Promise.all(
    Object.entries(DRIVERS).map(async ([name, driver]) => {
      const worker = new Worker(repo, name, []);
      worker.commit({ [`${name}.txt`]: name });
      const finish = driver.mcp("finish_work", { agent_id: worker.agent, intent_id: worker.intent });
      await (await startClient(name, worker, [finish])).done;
    }),
  );
  assert.deepEqual(
    Object.fromEntries(repo.fmg("work query").map(({ agent, intent }) => [agent.name, intent.status])),
    Object.fromEntries(Object.keys(DRIVERS).map((name) => [name, "ACCEPTED"])),
  );
});
