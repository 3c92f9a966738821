import assert from "node:assert/strict";
import fs from "node:fs";
import { eventually, FMG, scenario } from "../harness.ts";
import { acceptedRefs, checkedRepo, clash } from "../work.ts";

const scope = (operation, key = "PaymentService") => ({ kind: "symbol", key, operation });
const initialize = (protocolVersion) => (
  {
    jsonrpc: "2.0",
    id: 0,
    method: "initialize",
    params: { protocolVersion, capabilities: {}, clientInfo: { name: "t", version: "1" } },
  }
);

function ready(sandbox) {
  const repo = checkedRepo(sandbox);
  repo.fmg("init");
  return repo;
}

for (const [era, mode] of [["2025-11-25", "legacy"], ["2026-07-28", { pin: "2026-07-28" }]]) {
  scenario(`two agents go from intent to accepted ref with the step-by-step tools, under ${era}`, async (sandbox) => {
    const repo = ready(sandbox), clientOptions = { versionNegotiation: { mode } };
    const [ana, ben] = await Promise.all(["ana", "ben"].map(async (name) => {
      const place = repo.worktree(name), server = await place.mcp({ clientOptions });
      const { id } = await server.call("register_agent", { name, worktree: place.path, model: null });
      return { ...server, place, agent_id: id };
    }));
    assert.equal(ana.client.getNegotiatedProtocolVersion(), era);
    assert.match(ana.client.getInstructions(), /^fmg keeps/);
    const publish = ({ call, agent_id }, operation) =>
      call("publish_intent", { agent_id, task: "t", summary: operation, scopes: [scope(operation)] });
    const { intent } = await publish(ana, "replace"),
      theirs = await publish(ben, "extend"),
      [conflict] = theirs.conflicts;
    assert.equal(conflict.severity, "HIGH");
    assert.equal((await ana.call("get_intent", { id: intent.id })).notices[0].conflict_id, conflict.id);

    const own = { agent_id: ana.agent_id, intent_id: intent.id };
    const assessment = {
      related_intent_id: theirs.intent.id,
      verdict: "conflicts",
      rationale: "r",
      action: "proceeding",
    };
    await ana.call("record_assessment", { ...own, ...assessment });
    await ana.call("claim_work", { ...own, scopes: [{ kind: "symbol", key: "PaymentService" }] });
    assert.equal((await ana.call("start_work", own)).open_conflicts.count, 1);
    assert.equal((await ana.call("check_conflicts", { intent_id: intent.id })).blocking, true);
    ana.place.commit({ "stripe.txt": "" });
    const changeset_id =
      (await ana.call("publish_changeset", { ...own, summary: "s", tests: [{ command: "t", status: "ok" }] })).id;
    assert.equal((await ana.call("run_verification", { changeset_id, check: "test" })).passed, true);
    await ana.refuses("BLOCKING_CONFLICT", "accept_changeset", { changeset_id });
    await ana.call("coordinate_with_agent", {
      from_agent_id: ana.agent_id,
      to_agent_id: ben.agent_id,
      message: "wait?",
    });

    const listed = await ben.raw("query_work", { scope: { kind: "symbol", key: "paymentservice" } });
    assert.deepEqual([listed.structuredContent, JSON.parse(listed.content[0].text).length], [undefined, 2]);
    assert.equal(JSON.parse(listed.content[1].text).notices[0].message, "wait?");
    await ben.call("discard_work", { agent_id: ben.agent_id, intent_id: theirs.intent.id, reason: "later" });
    await ana.call("accept_changeset", { changeset_id });
    assert.deepEqual(acceptedRefs(repo), [changeset_id]);
    await ana.call("record_commit", { changeset_id, git_ref: "ana" });
    assert.equal((await ben.call("get_changeset", { id: changeset_id })).status, "COMMITTED");
    assert.deepEqual([(await ben.call("list_agents")).length, (await ben.call("status")).conflicts], [2, []]);
  });
}

scenario("the usual path takes two calls", async (sandbox) => {
  const repo = ready(sandbox), place = repo.worktree("ana"), { call } = await place.mcp();
  const { agent, intent, claims } = await call("begin_work", { name: "ana", summary: "s", scopes: [scope("extend")] });
  assert.deepEqual([agent.worktree, intent.status, claims.length], [place.path, "IN_PROGRESS", 1]);
  place.commit({ "a.txt": "" });
  const { accepted, changeset } = await call("finish_work", { agent_id: agent.id, intent_id: intent.id });
  assert.deepEqual([accepted, acceptedRefs(repo)], [true, [changeset.id]]);
});

scenario("a HIGH takes both owners, or one if the other is stale", async (sandbox) => {
  const repo = ready(sandbox), { ana, ben, conflict } = clash(repo), server = await repo.mcp();
  const words = { conflict_id: conflict, resolution: "PayPal waits", rationale: "r" };
  const resolve = (agent_id, conflict_id = conflict) =>
    server.call("resolve_conflict", { ...words, agent_id, conflict_id });
  await server.refuses("FORBIDDEN", "resolve_conflict", {
    ...words,
    agent_id: repo.fmg("agent register --name eve").id,
  });
  await server.refuses("FORBIDDEN", "resolve_conflict", words);
  for (const _again of [1, 2]) {
    const { status, awaiting_agent_id } = await resolve(ben.agent);
    assert.deepEqual([status, awaiting_agent_id, ben.high.length], ["COORDINATING", ana.agent, 1]);
  }
  const inbox = await server.call("read_inbox", { agent_id: ana.agent });
  assert.equal(inbox.filter(({ message }) => message.includes("PayPal waits")).length, 1);
  assert.equal((await resolve(ana.agent)).status, "RESOLVED");
  assert.match(ben.inbox.at(-1), /is resolved/);
  assert.equal((await resolve(ben.agent, ben.conflicts[0].id)).status, "RESOLVED");

  const own = { agent_id: ben.agent, intent_id: ben.intent };
  const [second] = (await server.call("amend_intent", { ...own, scopes: [scope("remove")] })).conflicts;
  await server.refuses("FORBIDDEN", "adopt_work", { ...own, intent_id: ana.intent, reason: "r" });
  ana.fallSilent();
  assert.deepEqual([second.severity, (await resolve(ben.agent, second.id)).status], ["HIGH", "RESOLVED"]);
  assert.equal((await server.call("adopt_work", { ...own, intent_id: ana.intent, reason: "r" })).agent_id, ben.agent);
  assert.equal((await server.call("release_claims", own)).claims.length, 1);
});

scenario("what is the operator's is refused by name, never dropped", async (sandbox) => {
  const repo = ready(sandbox), { ana } = clash(repo), changeset_id = ana.publish(), server = await repo.mcp();
  for (
    const [field, value] of Object.entries({ allow_high_conflicts: true, allow_unverified: true, override_reason: "r" })
  ) {
    assert.match(
      await server.refuses("FORBIDDEN", "accept_changeset", { changeset_id, [field]: value }),
      new RegExp(field),
    );
  }
  await server.refuses("FORBIDDEN", "run_verification", { changeset_id, command: ["true"] });
  assert.match(
    await server.refuses("INVALID_INPUT", "run_verification", { changeset_id, argv: ["true"] }),
    /"argv" is not a known field/,
  );
  const intent = { agent_id: ana.agent, task: "t", summary: "s" };
  assert.match(
    await server.refuses("INVALID_INPUT", "publish_intent", { ...intent, scopes: [scope()] }),
    /"scopes.0.operation" is required/,
  );
  await server.refuses("INVALID_INPUT", "publish_intent", { ...intent, scopes: ["symbol:Cart"] });
  await assert.rejects(server.raw("set_check", { name: "test", command: ["true"] }), { code: -32602 });
});

scenario("the tool list is small and flat, and says what only reads", async (sandbox) => {
  const { tools } = await (await ready(sandbox).mcp()).client.listTools();
  assert.ok(JSON.stringify({ tools }).length < 16_000, `${JSON.stringify({ tools }).length} bytes`);
  for (const { name, inputSchema, annotations } of tools) {
    assert.match(name, /^[a-z_]{3,30}$/);
    assert.equal(inputSchema.type, "object");
    assert.doesNotMatch(
      JSON.stringify(inputSchema),
      /anyOf|\$ref|allow_|"type":"(?!object|string|array|integer|boolean)/,
      name,
    );
    assert.equal(annotations.destructiveHint === true, name === "discard_work");
  }
  const readOnly = new Set(tools.filter(({ annotations }) => annotations.readOnlyHint).map(({ name }) => name));
  assert.ok(
    new Set(["list_agents", "get_intent", "query_work", "check_conflicts", "get_changeset", "status"]).isSubsetOf(
      readOnly,
    ),
  );
});

scenario("replies are bounded, keep the strongest findings, and say what they left out", async (sandbox) => {
  const repo = ready(sandbox), server = await repo.mcp(), { id } = await server.call("register_agent", { name: "ana" });
  const publish = (scopes) =>
    server.raw("publish_intent", { agent_id: id, task: "t", summary: "x".repeat(5000), scopes });
  for (let n = 0; n < 40; n++) await publish([scope(n === 30 ? "remove" : "add")]);
  const result = await publish([scope("add")]), { conflicts, truncated } = result.structuredContent;
  assert.deepEqual([conflicts[0].severity, conflicts.length + truncated.conflicts], ["HIGH", 80]);
  for (const { content } of [result, await server.raw("query_work", { limit: 500 }), await server.raw("status")]) {
    assert.ok(content[0].text.length < 25_000);
  }
});

scenario("without a ledger the server stays up, says why, creates nothing, and recovers", async (sandbox) => {
  const repo = sandbox.repo(), server = await repo.mcp();
  assert.match(server.client.getInstructions(), /^Foremerge unavailable: /);
  const { isError, structuredContent } = await server.raw("register_agent", { name: "ana" });
  assert.deepEqual([isError, structuredContent.code, structuredContent.remedy], [true, "NOT_INITIALIZED", "fmg init"]);
  assert.equal(fs.existsSync(`${repo.path}/.git/fmg`), false);
  repo.fmg("init");
  await server.call("register_agent", { name: "ana" });
  await (await sandbox.folder("plain").mcp()).refuses("NOT_A_REPOSITORY", "status");
});

scenario("a long check does not block the server, and a cancelled one does not count", async (sandbox) => {
  const repo = ready(sandbox),
    changeset_id = clash(repo).ana.publish(),
    server = await repo.mcp(),
    cancel = new AbortController();
  repo.fmg("checks set test -- sh -c", "touch ../started; sleep 60");
  const running = server.client.callTool({ name: "run_verification", arguments: { changeset_id } }, {
    signal: cancel.signal,
  });
  await eventually(() => fs.existsSync(`${sandbox.path}/started`));
  await server.call("register_agent", { name: "cy" });
  cancel.abort();
  await assert.rejects(running);
  const attempt = await eventually(() => repo.fmg(`changeset attempts ${changeset_id}`)[0]);
  assert.equal(attempt.authoritative, false);
});

scenario("a client that asks for progress hears that a long check is still running", async (sandbox) => {
  const repo = ready(sandbox), changeset_id = clash(repo).ana.publish(), server = await repo.mcp();
  repo.fmg("checks set test -- sh -c", "until test -e ../heard; do sleep 0.2; done");
  const { structuredContent } = await server.client.callTool(
    { name: "run_verification", arguments: { changeset_id } },
    {
      onprogress: () => repo.write({ "../heard": "" }),
    },
  );
  assert.equal(structuredContent.passed, true);
});

scenario("piped requests are all answered, bad ones with the protocol's codes", (sandbox) => {
  const repo = ready(sandbox), request = (id, method, params) => ({ jsonrpc: "2.0", id, method, params });
  const exchange = (...lines) => {
    const input = lines.map((line) => typeof line === "string" ? line : JSON.stringify(line)).join("\r\n");
    const { stdout, code } = repo.exec(FMG, ["mcp"], { input });
    assert.equal(code, 0);
    return stdout.trim().split("\n").map((line) => JSON.parse(line));
  };
  for (const version of ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"]) {
    assert.equal(exchange(initialize(version))[0].result.protocolVersion, version);
  }
  assert.equal(exchange(initialize("1999-01-01"))[0].result.protocolVersion, "2025-11-25");
  const replies = exchange(
    initialize("2025-03-26"),
    "{not json",
    "",
    { id: 1, hello: true },
    request(2, "nope"),
    [
      request(3, "ping"),
      { jsonrpc: "2.0", method: "notifications/initialized" },
      request(4, "tools/call", { name: "status" }),
    ],
    `"${"x".repeat(11 << 20)}"`,
    request(5, "tools/call", { name: "register_agent", arguments: { name: "ana" } }),
  );
  const errors = replies.filter(({ error }) => error);
  assert.deepEqual(errors.map(({ id, error }) => `${id} ${error.code}`).sort(), [
    "1 -32600",
    "2 -32601",
    "null -32600",
    "null -32700",
  ]);
  assert.ok(errors.every(({ error }) => Object.keys(error).join() === "code,message"));
  assert.deepEqual(replies.find(Array.isArray).map(({ id }) => id).sort(), [3, 4]);
  assert.equal(replies.find(({ id }) => id === 5).result.structuredContent.name, "ana");
});
