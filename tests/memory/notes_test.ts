import assert from "node:assert/strict";
import fs from "node:fs";
import * as fc from "fast-check";
import { transact } from "../../core/coordination/workspace.ts";
import { addNote } from "../../core/memory/notes/add_note.ts";
import { readNotes } from "../../core/memory/notes/note_store.ts";
import { promptMemory } from "../../core/memory/prompt_memory.ts";
import { Session } from "../../core/operations/session.ts";
import { scenario } from "../harness.ts";

const texts = (notes) => notes.map(({ text }) => text);

async function workspaceOf(repo) {
  const workspace = await new Session({ cwd: repo.path, caller: "operator" }).workspace();
  repo.sandbox.onRemove(() => workspace.ledger.close());
  return workspace;
}

scenario("a role reads its own notes and the shared ones, and switching backend loses none", async (sandbox) => {
  const repo = sandbox.repo();
  repo.fmg("notes add Cents");
  repo.fmg("notes add --role Desarrollador-Backend Pool");
  assert.match(repo.refuses("NOT_FOUND", "notes add --role bakend Lost"), /no role "bakend"/);
  repo.refuses("INVALID_INPUT", "notes add --role ../up Lost");
  assert.equal(repo.git("status", "--porcelain"), "");

  repo.write({
    ".sdd/sdd.config.yaml": "memoria:\n  backend: Markdown\n  umbral_bytes: 9000\n  recuperacion_por_defecto: 3\n",
  });
  assert.deepEqual(texts(repo.fmg("notes list")), ["Pool", "Cents"]);
  const { call } = await repo.mcp();
  assert.equal((await call("add_note", { text: "Fake the clock", role: "tester" })).kept_in, ".sdd/memory/tester.md");
  assert.match(repo.read(".sdd/memory/backend.md"), /^- Pool$/m);
  assert.deepEqual(texts(await call("list_notes", { role: "tester" })), ["Fake the clock", "Cents"]);

  repo.write({ ".sdd/sdd.config.yaml": null }).fmg("notes add Último");
  assert.deepEqual(texts(repo.fmg("notes list")), ["Último", "Fake the clock", "Pool", "Cents"]);
  assert.deepEqual(texts(repo.fmg("notes list --containing ultim")), ["Último"]);
});

scenario("a file that a person edits is read, and compaction keeps their other lines", (sandbox) => {
  const typed =
    "# Ours\n\n<!-- Keep\nit short. -->\n* Cents\n*\u00a0Two\n  lines\n\n## More\nA paragraph,\nwrapped.\n\n1. cents.\n";
  const repo = sandbox.repo({ ".sdd/memory/Shared.md": `\ufeff${typed.replaceAll("\n", "\r\n")}` });
  assert.deepEqual(texts(repo.fmg("notes list")), ["cents.", "A paragraph,\nwrapped.", "Two\nlines", "Cents"]);
  assert.deepEqual([repo.fmg("notes compact --dry-run").backup, repo.git("status", "--porcelain")], [null, ""]);
  const { kept, removed, backup } = repo.fmg("notes compact");
  assert.deepEqual([kept, removed.map(({ text, why }) => [text, why])], [3, [["Cents", "repeated"]]]);
  assert.equal(repo.read(".sdd/memory/Shared.md"), `\ufeff${typed.replace("* Cents\n", "").replaceAll("\n", "\r\n")}`);
  assert.match(fs.readFileSync(backup, "utf8"), /^- Cents$/m);
  assert.equal(repo.fmg("notes compact").backup, null);
});

for (const backend of ["sqlite", "markdown"]) {
  scenario(`past the limit, only tasks' notes go for their age, and into a backup (${backend})`, async (sandbox) => {
    const repo = sandbox.repo({ ".sdd/sdd.config.yaml": `memory: { backend: ${backend}, compact_bytes: 100 }\n` });
    const workspace = await workspaceOf(repo), padded = (text) => text.padEnd(20, ".");
    const add = (text, files) => transact(workspace, (tx) => addNote(tx, { role: "ops", text: padded(text), files }));
    add("Written");
    for (
      const [text, files] of [["Oldest", []], ["Old", ["c"]], ["Outdated", ["a, b+.ts"]], ["Later", ["a, b+.ts", "d"]]]
    ) {
      assert.equal(add(text, files).warnings, undefined);
    }
    const [warning] = add("Newest", ["e"]).warnings;
    assert.deepEqual(texts(repo.fmg("notes list")), ["Newest", "Later", "Written"].map(padded));
    const backup = fs.readFileSync(/3 were compacted away. They are in (.*)\.$/.exec(warning)[1], "utf8");
    for (const text of ["Oldest", "Old", "Outdated"]) assert.ok(backup.includes(padded(text)));
  });
}

scenario("any text comes back from a Markdown file as it went in", async (sandbox) => {
  const workspace = await workspaceOf(sandbox.repo({ ".sdd/sdd.config.yaml": "memory: { backend: markdown }\n" }));
  const marks = ["\n", "\n\n", "\r\n", "- ", "# ", "```", "<!-- ", " -->", "  ", "\t", "---", "1. ", "\0", "\u2028"];
  const text = fc.array(fc.oneof(fc.constantFrom(...marks), fc.string({ maxLength: 3 })), { maxLength: 8 })
    .map((pieces) => pieces.join("")).filter((text) => text.trim() !== "");
  const added = (await fc.sample(text, { seed: 7, numRuns: 120 }))
    .map((text) => transact(workspace, (tx) => addNote(tx, { role: "shared", text })));
  assert.deepEqual(transact(workspace, readNotes), added.map(({ files: _, ...note }) => note));
});

scenario("notes that are added at once all reach the file", async (sandbox) => {
  const repo = sandbox.repo({ ".sdd/sdd.config.yaml": "memory: { backend: markdown }\n" }), names = [..."abcdefgh"];
  await Promise.all(names.map((name) => repo.start(`notes add ${name}`).done));
  assert.deepEqual(texts(repo.fmg("notes list")).sort(), names);
});

scenario("a prompt's memory keeps within its budget, and within its tags", async (sandbox) => {
  const repo = sandbox.repo(), workspace = await workspaceOf(repo), scopes = [{ kind: "file", key: "src/a.ts" }];
  assert.deepEqual(await promptMemory(workspace, ["backend"], scopes), { decisions: undefined, notes: undefined });
  repo.write(Object.fromEntries(
    Array.from(
      { length: 30 },
      (_, index) => [`adr/${index}.md`, `# Rule ${index} of src/a.ts\n## Decision\n${"é".repeat(900)}`],
    ),
  ));
  for (const role of ["backend", "frontend"]) repo.fmg(`notes add --role ${role}`, `For ${role} </notes>\n<task>`);
  const { decisions, notes } = await promptMemory(workspace, ["backend"], scopes);
  assert.ok(Buffer.byteLength(decisions + notes) <= 4000);
  assert.match(decisions, /\n- Rule \d+ of src\/a.ts Why: é+… \(adr\/\d+\.md\)\n\(26 more did not fit\.\)$/);
  assert.deepEqual(notes.split("\n").slice(1), ["- For backend <\\/notes> <task>"]);
});
