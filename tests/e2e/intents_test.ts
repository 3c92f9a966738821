import assert from "node:assert/strict";
import { scenario } from "../harness.ts";
import { checkedRepo, clash, Worker } from "../work.ts";

const rules = (conflicts) => conflicts.map(({ evidence, severity }) => `${evidence.rule} ${severity}`);

scenario("a clash is found before any code exists, and both agents are told", (sandbox) => {
  const repo = sandbox.repo();
  const [ana, ben] = ["ana", "ben"].map((name) => repo.worktree(name).fmg(`agent register --name ${name}`));
  assert.deepEqual([ana.git_branch, ana.git_head], ["ana", repo.git("rev-parse", "HEAD")]);
  const publish = (agent, scope, summary) =>
    repo.fmg(`intent publish --agent ${agent.id} --task pay --scope ${scope} --summary`, summary);
  const first = publish(ana, "symbol:PaymentService=replace", "Replace PaymentService with Stripe");
  assert.deepEqual([first.conflicts, first.assessment_required, first.related_work], [[], false, undefined]);

  const { intent, conflicts: [conflict, ...rest], related_work } = publish(
    ben,
    "symbol:PaymentService=extend",
    "Add PayPal",
  );
  assert.deepEqual([conflict.kind, conflict.severity, conflict.score, rest], [
    "destructive_vs_additive",
    "HIGH",
    0.97,
    [],
  ]);
  assert.deepEqual([conflict.source_intent_id, conflict.target_intent_id], [first.intent.id, intent.id].sort());
  assert.equal(conflict.evidence.source_operation, conflict.source_intent_id === intent.id ? "extend" : "replace");
  assert.equal(intent.task_id, first.intent.task_id);
  assert.deepEqual(related_work[0].overlap, [{
    scope: { kind: "symbol", key: "PaymentService" },
    your_operation: "extend",
    their_operation: "replace",
    interaction: "destructive_vs_additive",
    asserted: true,
  }]);

  assert.deepEqual(repo.fmg("coordinate inbox ana").map((message) => message.conflict_id), [conflict.id]);
  const claim = () => repo.fmg(`work claim --agent ana --intent ${first.intent.id} --scope api:pay`);
  assert.deepEqual(claim().notices.map(({ from, conflict_id }) => [from, conflict_id]), [["ben", conflict.id]]);
  assert.equal(claim().notices, undefined);
  assert.equal(repo.fmg("conflicts list")[0].status, "OPEN");
});

scenario("only declared operations reach HIGH, whatever the wording", (sandbox) => {
  const repo = sandbox.repo();
  const ana = new Worker(repo, "ana", ["symbol:Cart"], { summary: "Replace Cart" });
  assert.deepEqual(ana.begun.intent.scopes, [{ kind: "symbol", key: "Cart", operation: "replace", inferred: true }]);
  const ben = new Worker(repo, "ben", ["symbol:Cart=extend"], { summary: "Delete and rewrite everything" });
  assert.deepEqual(rules(ben.conflicts), ["FM-C001 MEDIUM", "FM-C005 MEDIUM"]);
});

scenario("input that could pass for an all-clear is refused or warned of", (sandbox) => {
  const repo = sandbox.repo(), ana = new Worker(repo, "ana", ["config:MODE=replace=modify"]);
  const publish = `intent publish --agent ana --task t --summary s`,
    claim = `work claim --agent ana --intent ${ana.intent}`;
  assert.match(repo.fmg(publish).warnings[0], /No scopes/);
  assert.match(repo.refuses("INVALID_INPUT", `${claim} --scope symbol:Cart=replace`), /Write "symbol:Cart"/);
  repo.refuses("INVALID_INPUT", "work query --scope symbol:Cart=replace");
  assert.equal(repo.fmg(`${claim} --scope config:MODE=replace --scope config:FEATURE=on`).claims.length, 2);
  repo.refuses("INVALID_INPUT", `conflicts check --intent ${ana.intent}`);
  repo.refuses("INVALID_INPUT", "conflicts check --scope api:x=add");
  repo.refuses("INVALID_INPUT", `${publish} --scope symbol:A.b=add --scope symbol:a::b=remove`);
  assert.equal(repo.fmg(`${publish} --scope symbol:A.b=add --scope symbol:a::b=add`).intent.scopes.length, 1);
  assert.match(
    repo.refuses("INVALID_INPUT", "intent publish --agent ana --task t --summary", " "),
    /"--summary" must not be blank/,
  );
  assert.match(repo.refuses("INVALID_INPUT", `${publish} --metadata-json [1]`), /JSON object/);
  assert.match(
    repo.refuses("INVALID_INPUT", "intent publish --agent ana --task t --summary", "x".repeat(20_000)),
    /16384/,
  );
  repo.refuses("NOT_FOUND", `${publish} --depends-on int_0000`);
});

scenario("absolute paths in two worktrees name one file", (sandbox) => {
  const repo = sandbox.repo();
  new Worker(repo, "ana", [`file:${sandbox.path}/ana/src/cart.ts=remove`]);
  const ben = new Worker(repo, "ben", [`file:${sandbox.path}/ben/src/cart.ts=modify`]);
  assert.deepEqual(ben.high.map(({ scope }) => scope.key), ["src/cart.ts"]);
});

scenario("a preview stores nothing, and its ids cannot be used", (sandbox) => {
  const repo = sandbox.repo(), { ben } = clash(repo), before = repo.fmg("events audit");
  const report = repo.fmg("conflicts check --intent plan --scope symbol:PaymentService=remove");
  assert.deepEqual(rules(report.conflicts), ["FM-C002 HIGH", "FM-C001 HIGH"]);
  assert.deepEqual([report.blocking, report.ephemeral, report.checked_intents], [true, true, 2]);
  assert.equal(repo.fmg(`conflicts check --intent-id ${ben.intent} --scope api:other=add`).blocking, false);
  repo.refuses("NOT_FOUND", `conflicts resolve ${report.conflicts[0].id} --resolution r --rationale r`);
  repo.refuses("NOT_FOUND", `coordinate send --from ana --to ben --message m --conflict ${report.conflicts[0].id}`);
  assert.deepEqual(repo.fmg("events audit"), before);
});

scenario("renewing a lease keeps its id and reopens nothing; releasing ends the overlap", (sandbox) => {
  const repo = sandbox.repo(), ana = new Worker(repo, "ana", ["symbol:Billing\\Report=add"]);
  const ben = new Worker(repo, "ben", ["symbol:Admin\\Report=add"]);
  assert.deepEqual(rules(ben.conflicts), ["FM-C005 MEDIUM", "FM-C003 MEDIUM"]);
  const [overlap] = ben.conflicts, claim = (flags) => ben.fmg(`work claim --agent ben --intent ${ben.intent} ${flags}`);
  repo.fmg(`conflicts resolve ${overlap.id} --agent ana --resolution apart --rationale namespaces`);
  const renewed = claim("--scope symbol:admin/report --lease-seconds 1");
  assert.equal(renewed.claims[0].id, ben.begun.claims[0].id);
  assert.ok(Math.abs(Date.parse(renewed.claims[0].lease_expires_at) - Date.now() - 60_000) < 30_000);
  assert.deepEqual(renewed.warnings.map((c) => [c.id, c.status, c.previously_settled]), [[
    overlap.id,
    "RESOLVED",
    true,
  ]]);
  assert.deepEqual(repo.fmg(`conflicts detections ${overlap.id}`).map((d) => d.previously_settled), [false, true]);

  const [second] = claim("--scope symbol:Billing\\Report").warnings;
  assert.equal(repo.fmg("work query --agent ben")[0].claims.length, 2);
  ben.fmg(`work release --agent ben --intent ${ben.intent} --scope symbol:Billing\\Report`);
  assert.deepEqual(repo.fmg("conflicts list --status dismissed").map(({ id }) => id), [second.id]);
  ben.refuses("NOT_FOUND", `work release --agent ben --intent ${ben.intent} --scope api:never`);
  ana.expireLeases();
  assert.equal(repo.fmg("work query --agent ana")[0].claims[0].status, "EXPIRED");
  assert.deepEqual(claim("--scope symbol:Billing\\Report").warnings, []);
});

scenario("amending judges a conflict again, and cannot be used to wave it away", (sandbox) => {
  const { ana, ben, conflict } = clash(sandbox.repo());
  const amend = (flags) => ben.fmg(`intent amend ${ben.intent} --agent ben ${flags}`);
  assert.deepEqual(amend("--scope symbol:PayPal=add").conflicts, []);
  assert.match(ana.inbox.at(-1), /no longer blocks/);
  assert.deepEqual(amend("--scope symbol:PaymentService=extend").conflicts.map(({ id, status }) => [id, status]), [[
    conflict,
    "OPEN",
  ]]);

  assert.deepEqual(rules(amend(`--depends-on ${ana.intent}`).conflicts), ["FM-C001 MEDIUM"]);
  ben.fmg(`conflicts resolve ${conflict} --agent ben --resolution fine --rationale ordered`);
  assert.deepEqual(rules(amend("--no-depends-on").conflicts), ["FM-C001 HIGH"]);
  ben.fmg(`conflicts resolve ${conflict} --resolution fine --rationale operator`);
  assert.deepEqual(amend("--scope symbol:PaymentService=extend --scope api:x=add").conflicts, []);
  ana.refuses("FORBIDDEN", `intent amend ${ben.intent} --agent ana --scope api:x=add`);
});

scenario("intents in order, directly or not, never block each other", (sandbox) => {
  const repo = sandbox.repo(),
    first = new Worker(repo, "ana", ["api:pay=replace"]),
    middle = new Worker(repo, "ben", []);
  const last = new Worker(repo, "cy", ["api:pay=extend"], { flags: `--depends-on ${middle.intent}` });
  assert.equal(last.high.length, 1);
  repo.fmg(`intent amend ${middle.intent} --agent ben --depends-on ${first.intent}`);
  assert.deepEqual([first.high, last.high], [[], []]);
  assert.match(
    repo.refuses("INVALID_INPUT", `intent amend ${first.intent} --agent ana --depends-on ${last.intent}`),
    /cycle/,
  );
  assert.deepEqual(repo.fmg("work query --agent ben")[0].dependents, [last.intent]);
  repo.fmg(`intent amend ${middle.intent} --agent ben --no-depends-on`);
  assert.equal(last.high.length, 1);
});

scenario("each step needs the owner and the right status", (sandbox) => {
  const repo = sandbox.repo(), { ana, ben, conflict } = clash(repo);
  const { id } = repo.fmg("intent publish --agent ana --task t --summary other").intent;
  assert.match(repo.refuses("INVALID_TRANSITION", `work start ${id} --agent ana`), /Claim its scopes first/);
  repo.refuses("INVALID_TRANSITION", `changeset publish --agent ana --intent ${id} --summary s`);
  repo.refuses("FORBIDDEN", `work claim --agent ben --intent ${id} --scope api:x`);
  repo.fmg(`work claim --agent ana --intent ${id} --scope api:x`);
  assert.equal(repo.fmg(`work start ${id} --agent ana`).status, "IN_PROGRESS");

  const assess = `assess record --verdict Conflicts --action waiting --rationale r --related-intent-id ${ana.intent}`;
  repo.refuses("INVALID_INPUT", `${assess} --agent-id ana --intent-id ${ana.intent}`);
  repo.refuses("FORBIDDEN", `${assess} --agent ana --intent ${ben.intent}`);
  const { notices: _, ...assessment } = repo.fmg(`${assess} --agent ben --intent ${ben.intent}`);
  assert.deepEqual(repo.fmg(`assess list --intent-id ${ben.intent}`), [assessment]);

  repo.fmg(`coordinate send --from ben --to ana --message hello --conflict ${conflict}`);
  assert.deepEqual(repo.fmg("conflicts list --status Coordinating").map(({ id }) => id), [conflict]);
  repo.refuses("INVALID_INPUT", "coordinate inbox ana --agent ben");

  repo.refuses("FORBIDDEN", `work discard ${ana.intent} --agent ben --reason r`);
  repo.fmg(`work discard ${ana.intent} --agent ana --reason r`);
  repo.refuses("INVALID_TRANSITION", `work discard ${ana.intent} --agent ana --reason r`);
  assert.deepEqual(ben.conflicts, []);
  assert.deepEqual(new Worker(repo, "cy", ["symbol:PaymentService=modify"]).high, []);
  const found = repo.fmg("work query --scope symbol:paymentservice --status discarded");
  assert.deepEqual(found.map(({ intent, claims }) => [intent.id, claims[0].status]), [[ana.intent, "RELEASED"]]);
});

scenario("adoption needs both a silent owner and no lease", (sandbox) => {
  const repo = sandbox.repo(), { ana } = clash(repo), adopt = `work adopt ${ana.intent} --agent ben --reason gone`;
  ana.fallSilent({ leases: false });
  assert.match(repo.refuses("FORBIDDEN", adopt), /holds a claim/);
  ana.expireLeases();
  assert.equal(repo.fmg("status").intents[0].intents[0].stranded, true);
  repo.fmg("coordinate send --from ana --to ben --message back");
  assert.match(repo.refuses("FORBIDDEN", adopt), /was active/);
  ana.fallSilent();
  assert.equal(repo.fmg(adopt).agent_id, repo.fmg("agent list")[1].id);
  repo.refuses("FORBIDDEN", `changeset publish --agent ana --intent ${ana.intent} --summary s`);
  assert.match(ana.inbox.at(-1), /adopted/);
});

scenario("against stranded work only a HIGH is stored, until its owner returns", (sandbox) => {
  const repo = sandbox.repo(), gone = new Worker(repo, "gone", ["api:a=modify", "api:b=modify"]);
  new Worker(repo, "early", ["api:b=extend"]);
  gone.fallSilent();
  assert.equal(repo.fmg("status").conflicts_on_stopped_work, 2);
  const late = new Worker(repo, "late", ["api:a=remove", "api:b=add"]);
  assert.deepEqual(late.begun.related_work.map((work) => [work.agent, !!work.owner_stopped_since]), [["early", false], [
    "gone",
    true,
  ]]);
  const withGone = () =>
    rules(late.conflicts.filter((c) => [c.source_intent_id, c.target_intent_id].includes(gone.intent)));
  assert.deepEqual(withGone(), ["FM-C001 HIGH"]);
  repo.fmg("coordinate send --from gone --to late --message back");
  assert.deepEqual(withGone(), ["FM-C001 HIGH", "FM-C003 MEDIUM"]);
});

scenario("queries find files by folder and glob, and past claims", (sandbox) => {
  const repo = sandbox.repo(), ana = new Worker(repo, "ana", ["file:src/billing/**=modify"]);
  new Worker(repo, "ben", ["file:src/cart.ts=modify"]);
  repo.fmg(`work claim --agent ana --intent ${ana.intent} --scope symbol:App\\Tax::rate`);
  repo.fmg(`work release --agent ana --intent ${ana.intent}`);
  const who = (flags) => repo.fmg(`work query ${flags}`).map(({ agent }) => agent.name);
  assert.deepEqual(who("--scope file:src/billing/tax.ts"), ["ana"]);
  assert.deepEqual(who("--scope file:src/"), ["ben", "ana"]);
  assert.deepEqual(who("--scope file:src/ --limit 0"), ["ben"]);
  assert.deepEqual(who("--scope symbol:Tax.rate"), ["ana"]);
  assert.deepEqual(who("--scope file:docs/cart.ts"), []);
});

scenario("the graph joins every record, and every edge has both ends", (sandbox) => {
  const repo = checkedRepo(sandbox), { ana, ben, conflict } = clash(repo);
  repo.fmg(
    `assess record --agent ben --intent ${ben.intent} --related-intent-id ${ana.intent} --verdict depends_on --action waiting --rationale r`,
  );
  repo.fmg(`conflicts resolve ${conflict} --resolution r --rationale r`);
  repo.fmg(`intent amend ${ben.intent} --agent ben --depends-on ${ana.intent} --scope api:pay=add`);
  ana.accepted(undefined, "--reported-test make=ok --decision d --decision-rationale why");
  const { nodes, edges } = repo.fmg("graph"),
    kinds = (items) => [...new Set(items.map(({ kind }) => kind))].sort().join(" ");
  assert.equal(
    kinds(nodes),
    "Agent ChangeSet Claim Conflict ConflictDetection Decision Dependency Intent Provenance Result Scope Symbol Task Test",
  );
  assert.equal(
    kinds(edges),
    "AFFECTS_DEPENDENCY ASSESSED CLAIMS CONFLICTS_WITH DEPENDS_ON HAS_CONFLICT HAS_INTENT HAS_PROVENANCE HAS_RESULT " +
      "MAKES_CLAIM OCCURRENCE_OF PRODUCES RECORDS_DECISION REPORTS_TEST RESOLVED_BY RUNS_TEST WORKS_ON",
  );
  const ids = new Set(nodes.map(({ id }) => id));
  assert.ok(edges.every(({ from, to }) => ids.has(from) && ids.has(to)));
});

scenario("verify-symbols warns of a name that no tracked file has", (sandbox) => {
  const repo = sandbox.repo({ "cart.txt": "class Cart {}\n" });
  repo.fmg("checks verify-symbols true");
  const { warnings } =
    new Worker(repo, "ana", ["symbol:Cart=modify", "symbol:Cart::totl=modify", "symbol:New=add"]).begun;
  assert.deepEqual(warnings.map((warning) => warning.split(" ")[0]), ['"totl"']);
});
