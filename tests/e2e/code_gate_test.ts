import assert from "node:assert/strict";
import fs from "node:fs";
import { scenario } from "../harness.ts";
import { acceptedRefs, checkedRepo, Worker } from "../work.ts";

const SHOP = {
  "billing/tax.py": "def add_tax(cents):\n    return cents * 2\n\n\ndef exempt(item):\n    return False\n",
  "billing/cart.py":
    "from billing.tax import add_tax\n\n\nclass Cart:\n    def total(self):\n        return add_tax(1)\n\n" +
    "    def count(self):\n        return 0\n",
  "billing/report.py": "class Report:\n    pass\n",
  "admin/report.py": "class Report:\n    pass\n\n\ndef summary(add_tax):\n    return add_tax(1)\n",
};
const RENAME = Object.fromEntries(
  ["billing/tax.py", "billing/cart.py"].map((path) => [path, SHOP[path].replaceAll("add_tax", "with_tax")]),
);
const invoice = (name) => ({
  "invoice.py": `from billing.tax import ${name}\n\n\ndef invoice():\n    return ${name}(5)\n`,
});
const rules = (conflicts) =>
  conflicts.map(({ evidence, severity }) => `${evidence.rule} ${severity}`).filter((rule) => !rule.includes("C005"));

scenario("different spellings of one symbol meet, and one name in two modules does not", (sandbox) => {
  const repo = sandbox.repo(SHOP),
    ana = new Worker(repo, "ana", ["symbol:billing.cart.Cart.total=remove", "symbol:billing/Report=remove"]);
  assert.deepEqual(ana.begun.intent.scopes[0].resolved, { name: "Cart::total", file: "billing/cart.py" });
  const against = (scope) => rules(repo.fmg(`conflicts check --intent plan --scope ${scope}`).conflicts);
  for (const key of ["total", "Cart#total", "billing/cart.py:Cart.total", "billing.report.Report"]) {
    assert.deepEqual(against(`symbol:${key}=modify`), ["FM-C001 HIGH"], key);
  }
  assert.deepEqual(against("symbol:admin/Report=modify"), []);
  assert.deepEqual(against("symbol:Report=modify"), ["FM-C001 MEDIUM"]);
  assert.deepEqual(against("symbol:total=add"), []);
  assert.deepEqual(against("file:billing/cart.py=remove"), ["FM-C002 MEDIUM"]);
  repo.commit({ "billing/report.py": null, "billing/reports.py": SHOP["billing/report.py"] });
  assert.deepEqual(against("symbol:billing/Report=modify"), ["FM-C001 HIGH"]);
});

scenario("an unknown name gets a suggestion, from the code as it is now, whatever became of the cache", (sandbox) => {
  const repo = sandbox.repo(SHOP),
    warnings = (scope) => repo.fmg(`work begin --name ana --summary s --scope ${scope}`).warnings;
  assert.deepEqual(warnings("symbol:Cart.totl=modify"), [
    "The code defines no symbol:Cart.totl. Did you mean symbol:Cart::total?",
  ]);
  assert.match(warnings("symbol:Invoice.total=modify")[0], /Cart::total/);
  for (const scope of ["symbol:Cart.totals=add", "symbol:Report=modify", "symbol:Zebra=modify"]) {
    assert.equal(warnings(scope), undefined);
  }
  repo.commit(RENAME);
  repo.git("pack-refs", "--all");
  assert.match(warnings("symbol:with_taz=modify")[0], /with_tax/);
  const cache = `${repo.path}/.git/fmg/cache`;
  for (const name of fs.readdirSync(cache).filter((name) => name.startsWith("names"))) {
    fs.writeFileSync(`${cache}/${name}`, "garbage".repeat(99));
  }
  assert.match(warnings("symbol:with_taz=modify")[0], /with_tax/);
});

scenario("a project too large to index at once still resolves what is asked", (sandbox) => {
  const filler = Array.from({ length: 700 }, (_, n) => [`a/file${n}.py`, `def job${n}():\n    pass\n`]);
  const repo = sandbox.repo({ ...Object.fromEntries(filler), ...SHOP });
  assert.equal(
    new Worker(repo, "ana", ["symbol:exempt=modify"]).begun.intent.scopes[0].resolved.file,
    "billing/tax.py",
  );
});

scenario("destroying a symbol warns the intent on a symbol that uses it, whichever comes first", (sandbox) => {
  const repo = sandbox.repo(SHOP), early = new Worker(repo, "early", ["symbol:Cart.total=modify"]);
  const unrelated = new Worker(repo, "unrelated", ["symbol:Cart.count=modify", "symbol:summary=modify"]);
  const ana = new Worker(repo, "ana", ["symbol:add_tax=remove"]);
  assert.deepEqual([rules(ana.begun.conflicts), unrelated.conflicts], [["FM-C006 MEDIUM"], []]);
  assert.match(
    early.inbox[0],
    /ana will remove symbol:add_tax, while early will modify symbol:Cart.total, which uses it/,
  );
  assert.deepEqual(rules(repo.fmg("conflicts check --intent plan --scope symbol:Cart=extend").conflicts), [
    "FM-C006 MEDIUM",
  ]);
  repo.fmg(`intent amend ${ana.intent} --agent ana --scope symbol:exempt=remove`);
  assert.deepEqual(early.conflicts, []);
});

scenario("a ChangeSet's files and symbols are its whole diff, less the work that it is stacked on", (sandbox) => {
  const repo = checkedRepo(sandbox, SHOP), ana = new Worker(repo, "ana", []), ben = new Worker(repo, "ben", []);
  ana.commit(RENAME);
  const first = repo.fmg(`changeset show ${ana.publish({ "notes.txt": "" }, "--file claimed.txt")}`);
  assert.deepEqual(first.files, ["claimed.txt", "billing/cart.py", "billing/tax.py", "notes.txt"]);
  assert.deepEqual(first.symbols.sort(), ["Cart", "Cart::total", "add_tax", "with_tax"]);
  repo.commit({ "later.py": "def later():\n    pass\n" });
  for (const branch of ["ana", "main"]) ben.git("merge", "-q", "--no-edit", branch);
  const { files, symbols, drift } = repo.fmg(`changeset show ${ben.write(invoice("with_tax")).publish(null)}`);
  assert.deepEqual([files, symbols, drift], [["invoice.py"], ["invoice"], undefined]);
});

for (const side of ["source", "target"]) {
  scenario(`drift is reported, and others are compared with what was observed, from the ${side} side`, (sandbox) => {
    const repo = checkedRepo(sandbox, SHOP), kept = SHOP["billing/tax.py"];
    // A conflict's source is the intent with the smaller id, so the roles are dealt by id.
    const pair = ["one", "two"].map((name) => new Worker(repo, name, ["symbol:tax.exempt=extend"])).sort((a, b) =>
      a.intent < b.intent ? -1 : 1
    );
    const [ana, ben] = side === "source" ? pair : pair.reverse();
    const removal = ana.validated({
      "billing/tax.py": kept.slice(0, kept.indexOf("\n\n") + 1),
      "admin/report.py": null,
    });
    const { drift } = repo.fmg(`changeset show ${removal}`);
    assert.deepEqual(drift[0], {
      scope: { kind: "symbol", key: "tax.exempt" },
      declared: "extend",
      observed: "remove",
    });
    assert.ok(drift.some(({ scope, declared }) => scope.key === "summary" && declared === null));
    assert.match(ben.inbox.at(-1), /'s code does remove symbol:tax.exempt/);
    assert.deepEqual(rules(ben.conflicts), ["FM-C001 HIGH"]);
    assert.deepEqual(rules(repo.fmg("conflicts check --intent plan --scope symbol:summary=extend").conflicts), [
      "FM-C001 HIGH",
    ]);

    // It holds back the one who drifted; the other is only warned.
    repo.refuses("BLOCKING_CONFLICT", `changeset accept ${removal}`);
    assert.equal(repo.fmg(`conflicts check --intent-id ${ben.intent}`).blocking, false);
    ben.accepted();
    ana.accepted({ "billing/tax.py": `${kept}\n` });
  });
}

scenario(
  "a break against accepted work blocks, cannot be agreed away, and clears once the code is fixed",
  async (sandbox) => {
    const repo = checkedRepo(sandbox, SHOP), ana = new Worker(repo, "ana", []), ben = new Worker(repo, "ben", []);
    ben.commit(invoice("add_tax"));
    const [warning] = repo.fmg(`changeset accept ${ana.validated(RENAME)}`).code_conflicts;
    assert.deepEqual([warning.severity, warning.blocks, warning.target_intent_id], ["HIGH", false, ben.intent]);

    const changeset = ben.validated(null), [conflict] = ben.high;
    assert.match(repo.refuses("BLOCKING_CONFLICT", `changeset accept ${changeset}`), /add_tax[^]*with_tax/);
    assert.equal(repo.fmg(`conflicts check --intent-id ${ana.intent}`).blocking, false);
    repo.refuses("FORBIDDEN", `conflicts resolve ${conflict.id} --resolution fine --rationale r`);
    const words = { conflict_id: conflict.id, resolution: "fine", rationale: "r" };
    await (await repo.mcp()).refuses("FORBIDDEN", "resolve_conflict", { ...words, agent_id: ben.agent });
    repo.fmg(`intent amend ${ben.intent} --agent ben --scope api:x=add`);
    repo.refuses("BLOCKING_CONFLICT", `work finish ${ben.intent} --agent ben`);
    assert.deepEqual(ben.high.map(({ id }) => id), [conflict.id]);

    ben.git("merge", "-q", "--no-edit", "ana");
    ben.accepted(invoice("with_tax"));
    assert.deepEqual(repo.fmg("conflicts list").map(({ status }) => status), ["DISMISSED"]);
  },
);

scenario("a break against the default branch blocks until the operator overrides it with a reason", (sandbox) => {
  const repo = checkedRepo(sandbox, SHOP),
    ben = new Worker(repo, "ben", []),
    changeset = ben.validated(invoice("add_tax"));
  repo.commit(RENAME);
  repo.refuses("BLOCKING_CONFLICT", `changeset accept ${changeset}`);
  assert.deepEqual(repo.fmg("status").conflicts.map((c) => [c.source_agent_name, c.target_agent_name]), [[
    "ben",
    "main",
  ]]);
  assert.match(repo.run("conflicts list").stdout, /until the code changes/);
  assert.ok(repo.fmg("graph").edges.length > 0);
  repo.fmg(`changeset accept ${changeset} --allow-high-conflicts --override-reason`, "will fix at landing");
  assert.deepEqual(repo.fmg("conflicts list").map(({ status }) => status), ["OVERRIDDEN"]);
});

scenario("a break that the operator has overridden lets its owner finish, and lands", async (sandbox) => {
  const repo = checkedRepo(sandbox, SHOP);
  new Worker(repo, "ana", []).accepted(RENAME);
  const ben = new Worker(repo, "ben", []), changeset = ben.validated(invoice("add_tax")), agent = await ben.mcp();
  await agent.refuses("BLOCKING_CONFLICT", "accept_changeset", { changeset_id: changeset });
  const [{ id }] = repo.fmg("conflicts list --status open").filter(({ evidence }) => evidence.should_change);
  assert.equal(repo.fmg(`conflicts override ${id} --reason generated`).status, "OVERRIDDEN");
  repo.refuses("INVALID_TRANSITION", `conflicts override ${id} --reason again`);
  assert.match(ben.inbox.at(-1), /is overridden: generated/);
  assert.equal((await agent.call("accept_changeset", { changeset_id: changeset })).status, "ACCEPTED");
  assert.equal(repo.fmg("land").landed.length, 2);
  assert.deepEqual(
    repo.fmg("logs events --search", "OVERRIDDEN generated").map(({ payload }) => payload.conflict_ids),
    [[id]],
  );
  assert.deepEqual(repo.fmg("logs events --search", "overr%dden"), []);
});

scenario("of two that break each other and are accepted at once, exactly one gets through", async (sandbox) => {
  const repo = checkedRepo(sandbox, SHOP);
  const both = [
    new Worker(repo, "ana", []).validated(RENAME),
    new Worker(repo, "ben", []).validated(invoice("add_tax")),
  ];
  const results = await Promise.all(both.map((changeset) => repo.start(`--json changeset accept ${changeset}`).done));
  assert.deepEqual(results.map(({ stdout }) => JSON.parse(stdout).error?.code).sort(), [
    "BLOCKING_CONFLICT",
    undefined,
  ]);
  assert.equal(acceptedRefs(repo).length, 1);
});

scenario("losing one overload, or being half typed, is not the removal of a name", (sandbox) => {
  const cart = (methods) =>
    `class Cart {\n${methods.map((parameters) => `  void add(${parameters}) {}\n`).join("")}}\n`;
  const repo = checkedRepo(sandbox, { ...SHOP, "Cart.java": cart(["int id", "int id, int count"]) });
  const ana = new Worker(repo, "ana", ["symbol:Cart.add=modify", "symbol:exempt=modify"]);
  const changeset = ana.publish({
    "Cart.java": cart(["int id"]),
    "billing/tax.py": "def add_tax(cents:\n    return (\ndef exem",
  });
  const { symbols, drift, provenance } = repo.fmg(`changeset show ${changeset}`);
  assert.deepEqual([symbols.includes("Cart::add"), drift, provenance.git.symbol_inference.truncated], [
    true,
    undefined,
    true,
  ]);
});

scenario("work that cannot be scanned is not accepted, unless the operator overrides", (sandbox) => {
  const repo = checkedRepo(sandbox, SHOP), ana = new Worker(repo, "ana", []);
  ana.git("checkout", "-q", "--orphan", "pages");
  const changeset = ana.validated();
  assert.match(ana.refuses("TARGET_DIVERGED", `changeset accept ${changeset}`), /no history with main.*--unshallow/);
  assert.deepEqual(acceptedRefs(repo), []);
  ana.fmg(`changeset accept ${changeset} --allow-high-conflicts --override-reason site`);
  assert.deepEqual(acceptedRefs(repo), [changeset]);
});

scenario("in a clone with no branch, work is still scanned against accepted work", (sandbox) => {
  const repo = checkedRepo(sandbox, SHOP);
  repo.git("checkout", "-q", "--detach");
  repo.git("branch", "-D", "main");
  const ana = new Worker(repo, "ana", []), ben = new Worker(repo, "ben", []);
  ana.accepted(RENAME);
  assert.match(ben.refuses("BLOCKING_CONFLICT", `changeset accept ${ben.validated(invoice("add_tax"))}`), /add_tax/);
});

scenario("an empty .git folder above a path does not make it a worktree's", (sandbox) => {
  const elsewhere = sandbox.folder("elsewhere/.git").path.replace(".git", "notes.txt");
  assert.equal(new Worker(sandbox.repo(), "ana", [`file:${elsewhere}=add`]).begun.intent.scopes[0].key, elsewhere);
});

scenario("symbols resolve in the main checkout's commit, also once its refs are packed", (sandbox) => {
  const repo = sandbox.repo(SHOP), ana = repo.worktree("ana");
  ana.commit(RENAME);
  repo.git("pack-refs", "--all");
  const { intent } = ana.fmg("work begin --name ana --summary Rename --scope symbol:add_tax=rename");
  assert.deepEqual(intent.scopes[0].resolved, { name: "add_tax", file: "billing/tax.py" });
});
