import assert from "node:assert/strict";
import fs from "node:fs";
import { findAdrComments } from "../../core/memory/adr/find_adr_comments.ts";
import { scenario } from "../harness.ts";
import { checkedRepo, Worker } from "../work.ts";

Deno.test("ADR comments are read in each language's form, and nothing else is", () => {
  const cases = {
    "// ADR: Use cents": [["Use cents", ""]],
    "x = 1  # ADR: Use cents. Floats drift.\r\n# Other\r\n": [["Use cents.", "Floats drift."]],
    "-- ADR: Use cents for all\n-- money. Floats drift.\n--\n-- Other": [["Use cents for all money.", "Floats drift."]],
    "/// ADR: Use cents\n/// Floats drift\n/// TODO: more\nfn f() {}": [["Use cents", "Floats drift"]],
    "/**\n * Adds.\n * ADR: Use cents\n * @param a\n */": [["Use cents", ""]],
    "/* ADR: One */ f();\n<!-- ADR: Two -->\n// ADR: Three\n// ADR: Four": ["One", "Two", "Three", "Four"].map((
      title,
    ) => [title, ""]),
    'def f():\n    """Adds.\n\n    ADR: Use cents\n    """': [["Use cents", ""]],
    "fn f<'a>(x: &'a str) {} // ADR: Borrow": [["Borrow", ""]],
    '// ADR: {"decision": "Use JWT", "rationale": "No state"}': [["Use JWT", "No state"]],
    '# ADR: {\n#   "decision": "Use JWT"\n# }\n# Other': [["Use JWT", ""]],
    'print("see // ADR: not one")': [],
    "ADR: a key in YAML": [],
    "const HEADR: number = 1; // the ADR: none": [],
    "// ADR: 0012\n// ADR: see docs/adr/0012-x.md\n// ADR:": [],
  };
  for (const [source, expected] of Object.entries(cases)) {
    const { found, unreadable } = findAdrComments(source);
    assert.deepEqual([found.map(({ title, rationale }) => [title, rationale]), unreadable], [expected, []], source);
  }
  const forge =
    '// ADR: {"decision":"A","context":"B","alternatives":["C"],"status":"rejected"}\n\n// ADR: {decision: 1}';
  assert.deepEqual(findAdrComments(forge), {
    found: [{ title: "A", rationale: "", context: "B", alternatives: ["C"], tags: [], status: "rejected" }],
    unreadable: [3],
  });
});

scenario("a comment is captured once, from publishing to landing and by a scan", (sandbox) => {
  const repo = checkedRepo(sandbox, {
    "old.py": "# ADR: Tabs\n",
    "untouched.sql": "-- ADR: UTC\n",
    "a.md": "# ADR: Heading\n",
  });
  const all = () => repo.fmg("decisions list").map(({ title, status }) => `${title} ${status}`).sort();
  const ana = new Worker(repo, "ana", ["file:pay.ts=add"]), ben = new Worker(repo, "ben", ["file:old.py=modify"]);
  ana.publish({ "pay.ts": "// ADR: Cnets\n" });
  ana.accepted({ "pay.ts": "// ADR: Cents\n" });
  ben.publish({ "old.py": "# ADR: Tabs\nx = 1\n# ADR: Spaces\n" });
  repo.fmg(`work discard ${ben.intent} --agent ${ben.agent} --reason no`);
  const published = ["Cents accepted", "Cnets withdrawn", "Spaces withdrawn", "Tabs accepted"];
  assert.deepEqual(all(), published);
  assert.deepEqual(repo.fmg("decisions scan").captured.map(({ title }) => title), ["UTC"]);
  assert.deepEqual(all(), [...published, "UTC accepted"]);

  repo.fmg("land");
  repo.write({ "pay.ts": null, "moved.ts": "/* ADR: cents. */\n", "old.py": "" });
  const { captured, withdrawn } = repo.fmg("decisions scan");
  assert.deepEqual([captured, withdrawn.map(({ title }) => title)], [[], ["Tabs"]]);
  assert.deepEqual(new Worker(repo, "cat", ["file:moved.ts=modify"]).begun.decisions.map(({ title }) => title), [
    "cents.",
  ]);
});

scenario("a commit that is not checked out is read from Git, and broken JSON is reported", (sandbox) => {
  const ana = new Worker(checkedRepo(sandbox), "ana", ["file:a.go=add"]);
  const commit = ana.commit({ "a.go": "// ADR: Channels\n\n// ADR: {oops\n" });
  ana.commit({ "a.go": "// ADR: Mutexes\n" });
  const { warnings } = ana.fmg(`changeset publish --agent ana --intent ${ana.intent} --summary s --git-ref ${commit}`);
  assert.match(warnings.join(), /a\.go:3: the ADR comment is not JSON/);
  assert.deepEqual(ana.fmg("decisions list").map(({ title }) => title), ["Channels"]);
});

scenario("a scan opens no huge file, and from an older worktree withdraws nothing that has landed since", (sandbox) => {
  const repo = sandbox.repo(), older = repo.worktree("older");
  repo.commit({ "pay.ts": "// ADR: Cents\n" });
  repo.write({ "new.sql": "-- ADR: UTC\n", "dump.sql": `-- ADR: Data\n${"x".repeat(10_000)}` });
  fs.truncateSync(`${repo.path}/dump.sql`, 2 ** 40);
  assert.deepEqual(repo.fmg("decisions scan").captured.map(({ title }) => title).sort(), ["Cents", "UTC"]);
  assert.deepEqual(older.fmg("decisions scan").withdrawn, []);
});
