import assert from "node:assert/strict";
import fs from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { parse } from "yaml";
import { parsePayload } from "../../core/coordination/sync/payload.ts";
import { ClientSession } from "../core/clients/speakers.ts";
import { eventually, FMG, Place, ROOT, scenario } from "../harness.ts";
import { clash, Worker } from "../work.ts";
import { clashAcross, Hub, idOf, installHook, lastEvent, madeUp, statusOf, syncAll } from "./team.ts";

const words = { resolution: "PayPal waits for Stripe", rationale: "Agreed" };
const resolve = (clone, conflict) =>
  clone.fmg(`conflicts resolve ${conflict} --rationale Agreed --resolution`, words.resolution);

scenario("clones of a git daemon see one conflict, talk it over and resolve it", async (sandbox) => {
  const hub = await new Hub(sandbox).serve(), { east, west, ana, ben, conflict } = clashAcross(hub);
  const north = hub.clone("north");
  north.fmg("sync");
  for (const clone of [east, west, north]) {
    assert.deepEqual(clone.fmg("conflicts list").filter(({ severity }) => severity === "HIGH").map(({ id }) => id), [
      conflict,
    ]);
  }
  assert.deepEqual(ana.conflicts.map(({ id }) => id).sort(), ben.conflicts.map(({ id }) => id).sort());
  assert.match(ana.inbox[0], /^HIGH conflict .* ana will replace symbol:PaymentService, while ben@west will extend/);
  assert.match(ben.inbox[0], /^HIGH conflict /);

  const status = east.fmg("status"), [own, theirs] = status.intents[0].intents;
  assert.deepEqual([own.origin, status.agents[0].origin], [undefined, undefined]);
  for (const { origin } of [theirs, status.agents[1], east.fmg("work query --agent ben")[0].intent]) {
    assert.deepEqual([origin.id, origin.name], [idOf(west), "west"]);
    assert.ok(Date.now() - Date.parse(origin.seen_at) < 60_000);
  }
  assert.match(east.run("status").stdout, /ben@west +IN_PROGRESS[^]*clone west \(cln_\w{8}\), received/);
  assert.deepEqual(east.fmg("peers").map(({ name, live_intents }) => [name, live_intents]), [["west", 1]]);

  const [anas, bens] = [await ana.mcp(), await ben.mcp()];
  await bens.call("coordinate_with_agent", {
    from_agent_id: "ben",
    to_agent_id: "ana",
    message: "Shall I wait?",
    conflict_id: conflict,
  });
  syncAll(west, east, east, north);
  assert.equal(ana.inbox.filter((text) => text === "Shall I wait?").length, 1);
  assert.deepEqual([east, west, north].map((clone) => statusOf(clone, conflict)), Array(3).fill("COORDINATING"));

  const proposed = await anas.call("resolve_conflict", { conflict_id: conflict, agent_id: "ana", ...words });
  assert.equal(proposed.awaiting_agent_id, ben.agent);
  assert.ok(proposed.notices.some(({ from, message }) => from === "ben@west" && message === "Shall I wait?"));
  syncAll(east, west, north);
  assert.match(ben.inbox.at(-1), /is proposed.*PayPal waits for Stripe/);
  assert.match(
    north.refuses("FORBIDDEN", `conflicts resolve ${conflict} --resolution no --rationale no`),
    /other clones/,
  );
  west.fmg("checks set test -- true");
  const changeset = ben.validated();
  west.refuses("BLOCKING_CONFLICT", `changeset accept ${changeset}`);

  assert.equal(
    (await bens.call("resolve_conflict", { conflict_id: conflict, agent_id: "ben", ...words })).status,
    "RESOLVED",
  );
  west.fmg(`changeset accept ${changeset}`);
  const late = hub.clone("late");
  syncAll(west, east, north, late);
  for (const clone of [east, west, north, late]) {
    const found = clone.fmg("conflicts list").find(({ id }) => id === conflict);
    assert.deepEqual([found.status, found.resolution], ["RESOLVED", words.resolution]);
    assert.ok(clone.fmg("events audit").valid && clone.fmg("graph").nodes.length > 0);
  }
  assert.match(ana.inbox.at(-1), /is resolved: PayPal waits/);

  await hub.stop();
  assert.match(east.refuses("REMOTE_UNAVAILABLE", "sync"), /Local work is not affected/);
  assert.equal(new Worker(east, "cy", ["symbol:PaymentService=remove"]).high.length, 2);
});

scenario("a sync leaves the repository as it was, and one with nothing new changes nothing", (sandbox) => {
  const hub = new Hub(sandbox), { east, west, ana } = clashAcross(hub);
  installHook(east, ".git/hooks/pre-push", "exit 1");
  east.git("tag", "-a", "-m", "private", "v1");
  for (const setting of ["push.followTags", "fetch.prune", "fetch.pruneTags", "transfer.fsckObjects"]) {
    east.git("config", setting, "true");
  }
  east.git("config", "--add", "remote.origin.fetch", "+refs/fmg/*:refs/fmg/*");
  hub.git("config", "receive.fsckObjects", "true");
  west.commit({ "news.txt": "news" });
  west.git("push", "-q");
  new Worker(west, "cy", ["file:docs=modify"]);
  ana.fmg(`intent amend ${ana.intent} --agent ana --summary`, "Move to Adyen");
  const repository =
    () => [east.git("for-each-ref"), east.git("count-objects"), fs.existsSync(join(east.path, ".git/FETCH_HEAD"))];
  const before = repository();
  assert.equal(syncAll(west, east).outcome, "published");
  assert.deepEqual(repository(), before);
  assert.equal(hub.git("tag"), "");
  assert.equal(hub.git("rev-list", "--count", `refs/fmg/peers/${idOf(east)}`), "1");
  assert.ok(!JSON.stringify(hub.stateOf(east).intents[0].summary).includes("Stripe"));

  const ledger = fs.readFileSync(east.ledger), refs = hub.git("for-each-ref");
  const { outcome, changes } = east.fmg("sync");
  assert.deepEqual([outcome, changes, hub.git("for-each-ref")], ["unchanged", [], refs]);
  assert.ok(ledger.equals(fs.readFileSync(east.ledger)));
  assert.deepEqual(fs.readdirSync(sandbox.env.TMPDIR), []);
});

scenario("shallow, partial and mirror clones sync, as do SHA-256 repositories", (sandbox) => {
  const hub = new Hub(sandbox, undefined, "--object-format=sha256");
  hub.git("config", "uploadpack.allowFilter", "true");
  hub.url = `file://${hub.path}`;
  const clones = [
    hub.clone("shallow", "--depth=1"),
    hub.clone("partial", "--filter=blob:none"),
    hub.clone("mirror", "--mirror"),
  ];
  for (const [index, clone] of clones.entries()) clone.fmg(`work begin --name a${index} --summary w${index}x`);
  syncAll(...clones, ...clones);
  for (const clone of clones) {
    assert.equal(clone.fmg("work query").length, 3);
    clone.git("fsck");
  }
});

scenario("only declared, committed and scrubbed things leave, and a dry run shows just those", (sandbox) => {
  const hub = new Hub(sandbox, { "a.ts": "export function committedName() {}\nexport function draftName() {}\n" });
  const east = hub.clone("east");
  assert.deepEqual(east.fmg("sync --dry-run").payload.intents, []);
  assert.ok(!fs.existsSync(join(east.path, ".git/fmg")));

  east.fmg("checks set test -- sh -c", "echo CHECK_OUTPUT");
  const token = `ghp_${"a1B2c3D4e5".repeat(4)}`;
  const ana = new Worker(east, "ana", [
    "api:/v1/users=add",
    "file:/opt/elsewhere/notes.txt=modify",
    `env:${token}=add`,
  ], {
    summary:
      `Fix Token::parse in ${sandbox.path}/ana/src/a.ts for /v1/users, see /home/ana/notes.md and C:\\Users\\ana\\x with ${token} password=hunter22`,
  });
  east.fmg(`intent publish --agent ana --task t --summary other --metadata-json {"note":"METADATA"}`);
  ana.commit({ "a.ts": "export function draftName() {}\n" });
  ana.write({ "a.ts": "export function freshName() {}\n", "UNTRACKED.txt": "x" });
  const flags = `--reported-test REPORTED_TEST --provenance-json {"by":"PROVENANCE"}`;
  ana.fmg(`changeset validate ${ana.publish(null, flags)}`);

  const ledger = fs.readFileSync(east.ledger), { payload, warnings } = east.fmg("sync --dry-run");
  assert.ok(ledger.equals(fs.readFileSync(east.ledger)) && !fs.existsSync(join(east.path, ".git/fmg/clone.json")));
  assert.deepEqual(JSON.parse(east.run("sync --dry-run").stdout).intents, payload.intents);
  assert.deepEqual(hub.stateRefs, []);
  east.fmg("sync");
  assert.deepEqual({ ...hub.stateOf(east), sent_at: "" }, { ...payload, sent_at: "" });
  assert.equal(
    payload.intents[0].summary,
    "Fix Token::parse in src/a.ts for /v1/users, see [local path] and [local path] with [redacted] password=[redacted]",
  );
  assert.deepEqual(payload.intents[0].scopes.map(({ key }) => key), ["/v1/users"]);
  assert.match(warnings[0], /are not sent/);
  const hidden = [
    sandbox.path,
    token,
    "CHECK_OUTPUT",
    "METADATA",
    "REPORTED_TEST",
    "PROVENANCE",
    "UNTRACKED",
    "freshName",
    "draftName",
    "example.invalid",
  ];
  const leaks = () =>
    hidden.filter((text) => hub.git("log", "-p", "--format=fuller", "--glob=refs/fmg").includes(text));
  assert.deepEqual(leaks(), []);

  ana.git("checkout", "a.ts");
  ana.write({ "UNTRACKED.txt": null }).accepted(null, flags);
  east.fmg("sync");
  // A peer skips the check of an unchanged intent only if checking leaves its text as it was.
  const published = JSON.stringify(hub.stateOf(east));
  assert.equal(JSON.stringify(parsePayload(published)), published);
  const [{ observed, changeset }] = hub.stateOf(east).intents;
  assert.deepEqual([observed[0].key, observed[0].operation, changeset.files], ["committedName", "remove", ["a.ts"]]);
  assert.deepEqual(leaks(), []);
});

scenario("another clone's work is read-only, and its agents' names stay usable here", async (sandbox) => {
  const hub = new Hub(sandbox), [east, west] = [hub.clone("east"), hub.clone("west")];
  for (const clone of [east, west]) clone.fmg("checks set test -- true");
  const ana = new Worker(east, "ana", ["file:ana.txt=add"]), changeset = ana.accepted(), { intent, agent } = ana;
  const open = east.fmg("intent publish --agent ana --task t --summary another").intent.id;
  const own = west.fmg("work begin --name ana --summary mine");
  syncAll(east, west);
  west.sql(
    `UPDATE agents SET body = json_set(body, '$.last_seen_at', '2020-01-01T00:00:00.000Z') WHERE id = '${agent}'`,
  );
  const lines = ["ana", agent].flatMap((who) => [
    `work claim --agent ${who} --intent ${open} --scope file:x`,
    `work start ${open} --agent ${who}`,
    `work adopt ${open} --agent ${who} --reason r`,
    `work discard ${open} --agent ${who} --reason r`,
    `intent amend ${open} --agent ${who} --summary s`,
    `changeset publish --agent ${who} --intent ${intent} --summary s`,
    `work finish ${intent} --agent ${who}`,
  ]).concat(
    `changeset validate ${changeset}`,
    `changeset accept ${changeset}`,
    `changeset commit ${changeset} --git-ref main`,
    `land ${changeset}`,
    `intent publish --agent ana@east --task t --summary s`,
    `coordinate send --from ${agent} --to ana --message m`,
  );
  const before = lastEvent(west);
  for (const line of lines) assert.match(west.refuses("FORBIDDEN", line), /another clone, "east"/, line);
  const { landed, waiting, returned } = west.fmg("land");
  assert.deepEqual([landed, waiting, returned, lastEvent(west)], [[], [], [], before]);
  assert.equal(west.fmg(`changeset show ${changeset}`).acceptance_verification, null);
  assert.equal(west.fmg("intent publish --agent ana --task t --summary more").intent.agent_id, own.agent.id);
  assert.equal(west.fmg("coordinate send --from ana --to ana@east --message hello").to_agent_id, agent);
  const server = await west.mcp();
  assert.ok(!(await server.client.listTools()).tools.some(({ name }) => /sync|peers/.test(name)));
  await server.refuses("FORBIDDEN", "land", { push: true, dry_run: true });
  assert.ok(west.fmg("worktree list") && west.json("doctor").ok);
});

scenario("what is amended, discarded or left goes away everywhere", (sandbox) => {
  const hub = new Hub(sandbox), { east, west, ana, ben, conflict } = clashAcross(hub);
  const amend = (scope) => (ana.fmg(`intent amend ${ana.intent} --agent ana --scope ${scope}`), syncAll(east, west));
  amend("symbol:Cart=replace");
  assert.deepEqual(ben.conflicts, []);
  amend("symbol:PaymentService=remove");
  assert.equal(statusOf(west, conflict), "OPEN");
  west.fmg(
    `assess record --agent ben --intent ${ben.intent} --related-intent-id ${ana.intent} --verdict conflicts --rationale r --action waiting`,
  );
  east.fmg("coordinate send --from ana --to ben --message farewell");
  syncAll(east, west);

  assert.equal(east.fmg("sync --leave").outcome, "left");
  assert.deepEqual(hub.stateRefs, [`refs/fmg/peers/${idOf(west)}`]);
  assert.deepEqual(west.fmg("sync").changes.map(({ change }) => change), ["left"]);
  for (const clone of [east, west]) {
    const { totals, intents } = clone.fmg("status");
    assert.deepEqual([totals.agents, totals.conflicts, intents.length, intents[0].count, clone.fmg("peers")], [
      1,
      0,
      1,
      1,
      [],
    ]);
    assert.equal(clone.fmg("conflicts check --intent x").checked_intents, 1);
    assert.ok(clone.fmg("graph"));
  }
  assert.match(ben.inbox.at(-1), /no longer blocks .*its clone has left/);
  assert.ok(west.fmg("intent publish --agent ben --task t --summary s").notices.length > 0);

  syncAll(east, west);
  assert.equal(ben.inbox.filter((text) => text === "farewell").length, 1);
  assert.equal(statusOf(west, conflict), "OPEN");
  east.fmg(`work discard ${ana.intent} --agent ana --reason no`);
  syncAll(east, west);
  assert.deepEqual([ben.conflicts, hub.stateOf(east).intents], [[], []]);
});

scenario("a resolution by the operator of either party's clone reaches all", (sandbox) => {
  const hub = new Hub(sandbox), { east, west, ben, conflict } = clashAcross(hub), north = hub.clone("north");
  assert.equal(resolve(east, conflict).status, "RESOLVED");
  syncAll(east, west, north);
  assert.deepEqual([west, north].map((clone) => statusOf(clone, conflict)), ["RESOLVED", "RESOLVED"]);
  assert.match(ben.inbox.at(-1), /is resolved: PayPal waits/);
});

scenario("one owner is enough only if the other's own clone finds it stale", async (sandbox) => {
  const hub = new Hub(sandbox), { east, west, ana, ben, conflict } = clashAcross(hub), north = hub.clone("north");
  const everywhere = () => (syncAll(east, west, east, north),
    [east, west, north].map((clone) => statusOf(clone, conflict)));
  const anas = await ana.mcp();
  const agree = async () =>
    (await anas.call("resolve_conflict", { conflict_id: conflict, agent_id: "ana", ...words })).status;
  assert.equal(await agree(), "COORDINATING");
  // East has not heard from ben for hours, but he is at work.
  ana.fallSilent.call(Object.assign(Object.create(ana), { agent: ben.agent, intent: ben.intent }));
  assert.equal(await agree(), "RESOLVED");
  assert.deepEqual(everywhere(), Array(3).fill("COORDINATING"));
  assert.match(ana.inbox.at(-1), /open again/);

  ben.fallSilent();
  syncAll(west, east);
  assert.ok(east.fmg("status").intents[0].intents.find(({ id }) => id === ben.intent).stranded);
  assert.equal(await agree(), "RESOLVED");
  assert.deepEqual(everywhere(), Array(3).fill("RESOLVED"));
});

scenario("an override opens one clone's gate only", (sandbox) => {
  const { east, west, conflict } = clashAcross(new Hub(sandbox));
  assert.equal(east.fmg(`conflicts override ${conflict} --reason urgent`).status, "OVERRIDDEN");
  syncAll(east, west);
  assert.equal(statusOf(west, conflict), "COORDINATING");
  assert.equal(resolve(west, conflict).status, "OVERRIDDEN");
});

scenario("a copy of a clone is refused until it takes an identity of its own", (sandbox) => {
  const hub = new Hub(sandbox), east = hub.clone("east"), west = hub.clone("west");
  const shared = east.fmg("work begin --name ana --summary first").intent.id;
  east.fmg("sync");
  fs.cpSync(east.path, join(sandbox.path, "copy"), { recursive: true });
  const copy = new Place(sandbox, join(sandbox.path, "copy")), refs = hub.git("for-each-ref");
  const added = copy.fmg("work begin --agent ana --summary second").intent.id;
  for (const line of ["sync", "sync --leave"]) assert.match(copy.refuses("IDENTITY_IN_USE", line), /--new-identity/);
  assert.equal(hub.git("for-each-ref"), refs);
  east.refuses("INVALID_INPUT", "sync --new-identity");

  copy.fmg("sync --new-identity --name copy");
  for (const clone of [east, west, copy]) assert.equal(clone.fmg("sync").warnings, undefined);
  const origins = (clone) => [shared, added].map((id) => clone.fmg(`intent show ${id}`).intent.origin?.name);
  assert.deepEqual([east, west, copy].map(origins), [[undefined, "copy"], ["east", "copy"], ["east", undefined]]);
  copy.fmg(`work discard ${added} --agent ana --reason done`);

  // A twin on another machine has the same path, and shows only by what it publishes. A move or a reset is no twin.
  hub.publish(idOf(east), { ...hub.stateOf(east), name: "twin" });
  assert.match(east.refuses("IDENTITY_IN_USE", "sync"), /another clone has published/);
  assert.equal(east.fmg("sync --keep-identity").outcome, "published");
  fs.renameSync(east.path, east.path += "-moved");
  east.fmg("ledger reset --yes");
  assert.deepEqual([east.fmg("sync").peers, hub.stateOf(east).intents], [2, []]);
});

scenario("a remote that refuses, asks for a password, hangs or is missing gets a clear answer", async (sandbox) => {
  const hub = new Hub(sandbox), { east, west, ben } = clashAcross(hub);
  new Worker(east, "cy", []);
  ben.fmg(`intent amend ${ben.intent} --agent ben --summary changed`);
  west.fmg("sync");
  hub.hook("pre-receive", "echo only branches are taken here; exit 1");
  assert.match(east.refuses("PUSH_REJECTED", "sync"), /only branches are taken here.*must take refs below refs\/fmg/);
  assert.equal(east.fmg(`intent show ${ben.intent}`).intent.summary, "changed");
  hub.hook("pre-receive", null);
  assert.equal(east.fmg("sync").outcome, "published");

  assert.match(east.refuses("NOT_FOUND", "sync upstream"), /no remote "upstream". Name one of: origin/);
  assert.match(sandbox.repo().refuses("NOT_FOUND", "sync"), /git remote add origin/);
  east.refuses("INVALID_INPUT", "sync -- --upload-pack=true");
  east.fmg("config set sync.timeout_seconds 1");
  const server = createServer(({ url }, response) => url.includes("hang") || response.writeHead(401).end());
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  sandbox.onRemove(() => (server.closeAllConnections(), server.close()));
  const failure = async (user, path) =>
    (await east.start(`sync http://${user}127.0.0.1:${server.address().port}/${path}`).done).stderr;
  assert.match(await failure("", "locked.git"), /REMOTE_UNAVAILABLE.*prompts disabled/);
  const hung = await failure("me:hunter2@", "hang.git");
  assert.ok(/timed out after 1 s/.test(hung) && !hung.includes("hunter2"), hung);
  assert.deepEqual([east.fmg("sync").remote, east.fmg("peers").length], ["origin", 1]);
});

scenario("a watch carries news both ways, and outlasts a remote that is away", async (sandbox) => {
  const hub = new Hub(sandbox), [east, west] = [hub.clone("east"), hub.clone("west")];
  fs.renameSync(hub.path, `${hub.path}.away`);
  const watch = east.start("sync --watch");
  await eventually(() => watch.output.stderr.includes("REMOTE_UNAVAILABLE"));
  fs.renameSync(`${hub.path}.away`, hub.path);
  new Worker(west, "ben", ["symbol:Cart=extend"]).fmg("sync");
  await eventually(() => watch.output.stdout.includes("west: 1 intent"));
  new Worker(east, "ana", ["symbol:Cart=remove"]);
  await eventually(() => watch.output.stdout.split("Published").length > 2);
  assert.equal(west.fmg("sync").changes[0].intents, 1);
});

scenario("pushed branches are scanned like worktrees, and the gate meets accepted work in them", (sandbox) => {
  const hub = new Hub(sandbox, { "cart.ts": "export function total() { return 1; }\n" });
  const [east, west] = [hub.clone("east"), hub.clone("west")];
  for (const clone of [east, west]) clone.fmg("checks set test -- true");
  east.git("checkout", "-q", "-b", "rename");
  east.commit({ "cart.ts": "export function sum() { return 1; }\n" });
  east.git("push", "-q", "origin", "rename");
  east.git("checkout", "-q", "main");
  hub.git("branch", "release", "rename");
  const ben = new Worker(west, "ben", ["file:bill.ts=add"]);
  ben.write({ "bill.ts": 'import { total } from "./cart";\nexport const due = total();\n' });
  syncAll(east, west);
  const { conflicts, sides } = west.fmg("scan");
  assert.deepEqual(conflicts.map(({ severity, evidence }) => [severity, evidence.left.side, evidence.right.side]), [[
    "HIGH",
    "origin/rename",
    "ben",
  ]]);
  assert.deepEqual(sides.filter(({ origin }) => origin).map(({ name, origin }) => [name, origin.name]), [[
    "origin/rename",
    "east",
  ]]);
  assert.equal(ben.run("scan --here --check").code, 1);
  assert.match(new ClientSession("claude", ben).start(), /HIGH .* and "origin\/rename"/);
  assert.equal(west.git("branch", "-r", "--list", "origin/rename"), "");
  hub.git("branch", "-D", "rename");
  west.fmg("sync");
  assert.deepEqual([west.fmg("scan").conflicts, west.git("for-each-ref", "refs/fmg")], [[], ""]);

  const ana = new Worker(east, "ana", ["file:cart.ts=modify"]);
  ana.commit({ "cart.ts": "export function sum() { return 1; }\n" });
  syncAll(east);
  ana.git("push", "-q", "origin", "ana");
  syncAll(west);
  const early = ben.fmg(`changeset publish --agent ben --intent ${ben.intent} --summary s`);
  assert.deepEqual(early.code_conflicts.map(({ severity, blocks }) => [severity, blocks]), [["HIGH", false]]);
  ana.accepted(null);
  syncAll(east, west);
  assert.match(
    west.refuses("BLOCKING_CONFLICT", `changeset accept ${ben.validated({})}`),
    /ana@east.* renames `total`/,
  );
  east.fmg(`work discard ${ana.intent} --agent ana --reason no`);
  syncAll(east, west);
  ben.accepted(null);
});

scenario("a symbol that another clone's symbol uses gives the same finding in both", (sandbox) => {
  const hub = new Hub(sandbox, {
    "cart.ts": "export function total() { return 1; }\n",
    "bill.ts": 'import { total } from "./cart";\nexport function invoice() { return total(); }\n',
  });
  const [east, west] = [hub.clone("east"), hub.clone("west")];
  const workers = [
    new Worker(east, "ana", ["symbol:total=remove"]),
    new Worker(west, "ben", ["symbol:invoice=modify"]),
  ];
  syncAll(east, west, east);
  const [ofAna, ofBen] = workers.map(({ conflicts }) => conflicts.map(({ id, kind }) => [kind, id]));
  assert.deepEqual([ofAna.length, ofAna[0][0], ofAna], [1, "destroyed_dependency", ofBen]);
});

scenario("a conflict with a random id, as schema 1 stored them, gets the id that other clones give it", (sandbox) => {
  const hub = new Hub(sandbox), [east, west] = [hub.clone("east"), hub.clone("west")], { ana, conflict } = clash(east);
  east.fmg(`coordinate send --from ana --to ben --conflict ${conflict} --message hello`);
  for (const table of ["conflicts", "detections", "messages"]) {
    east.sql(`UPDATE ${table} SET body = replace(body, '${conflict}', '${madeUp("cfl", 1)}')`);
  }
  assert.equal(ana.high[0].id, madeUp("cfl", 1));
  syncAll(east, west);
  assert.deepEqual([east, west].map((clone) => statusOf(clone, conflict)), ["COORDINATING", "COORDINATING"]);
  assert.equal(east.fmg(`conflicts detections ${conflict}`).length, 1);
  resolve(east, conflict);
  syncAll(east, west);
  assert.equal(west.fmg("conflicts list --status resolved")[0].resolution, words.resolution);
});

scenario("the manual's CI step fails a pull request for its own clashes alone", (sandbox) => {
  const [, workflow] = /```yaml\n([^]*?)```/.exec(fs.readFileSync(join(ROOT, "docs/scan.md"), "utf8"));
  const script = parse(workflow).jobs.scan.steps.at(-1).run;
  const hub = new Hub(sandbox, { "cart.ts": "export function total() { return 1; }\n" }), author = hub.clone("author");
  sandbox.allow("xargs");
  fs.symlinkSync(FMG, join(sandbox.env.PATH, "fmg"));
  function open(branch, files) {
    author.git("checkout", "-q", "-b", branch, "main");
    author.commit(files);
    author.git("push", "-q", "origin", branch);
  }
  function check(branch) {
    const runner = hub.clone(crypto.randomUUID());
    runner.git("checkout", "-q", "--detach");
    runner.git("merge", "-q", "--no-ff", "--no-edit", `origin/${branch}`);
    return runner.exec("sh", ["-ec", script], { env: { GITHUB_BASE_REF: "main" } });
  }
  open("bill", { "bill.ts": 'import { total } from "./cart";\nexport const due = total();\n' });
  assert.equal(check("bill").code, 0);
  open("ana's-rename", { "cart.ts": "export function sum() { return 1; }\n" });
  open("notes", { "notes.ts": "export const note = 1;\n" });
  const { code, stdout } = check("bill");
  assert.ok(code !== 0 && /origin\/ana's-rename renames `total`[^]*1 worktree and 2 refs/.test(stdout), stdout);
  assert.equal(check("notes").code, 0);
});
