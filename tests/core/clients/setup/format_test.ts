import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parse as parseJson } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { jsonEntry } from "../../../../core/clients/setup/json_format.ts";
import { markedLine } from "../../../../core/clients/setup/text_formats.ts";
import { tomlTable } from "../../../../core/clients/setup/toml_format.ts";

const RUNS = { seed: 4, numRuns: 500 };

const gap = fc.array(fc.constantFrom("", " ", "\t", "\n", "\n  ", "\r\n\t", " // a, {\n", "/* ], */"), { maxLength: 3 })
  .map((parts) => parts.join(""));
const padded = (text) => fc.tuple(gap, text, gap).map((parts) => parts.join(""));

/** Members between brackets, with any spacing and comments, and perhaps a trailing comma. */
const container = (open, members, close) =>
  fc.tuple(members, fc.boolean(), gap).map(([texts, trailing, end]) =>
    open + texts.join(",") + (trailing && texts.length > 0 ? "," : "") + end + close
  );
const scalar = fc.constantFrom("1", '"a, // b"', "null", '{"x":[]}');
const object = (fields) => {
  const members = Object.entries(fields).map(([key, value]) => padded(padded(value).map((text) => `"${key}":${text}`)));
  return container("{", fc.tuple(...members).chain((texts) => fc.shuffledSubarray(texts)), "}");
};
const list = container("[", fc.array(padded(scalar), { maxLength: 2 }), "]");
const jsonFile = padded(object({ a: scalar, hooks: object({ Stop: list, b: scalar }), mcp: object({ c: scalar }) }));

const hook = (event) => ({ format: "hook", at: ["hooks", event], value: { command: "fmg hook stop --client x" } });
const JSON_ENTRIES = [hook("Stop"), hook("Start"), { format: "json", at: ["mcp", "fmg"], value: { args: ["mcp"] } }];

function strictly(text) {
  const errors = [], value = parseJson(text, errors, { allowTrailingComma: true });
  assert.deepEqual(errors, [], text);
  return value;
}

Deno.test("JSON entries are added last, and removing them in any order gives back every byte", async () => {
  const order = fc.shuffledSubarray(JSON_ENTRIES, { minLength: JSON_ENTRIES.length });
  await fc.assert(
    fc.property(jsonFile, order, order, (original, additions, removals) => {
      const blanks = {}, added = additions.reduce((text, entry) => jsonEntry.add(text, entry, blanks), original);
      const { hooks, mcp, ...rest } = strictly(original),
        [stop, start, server] = JSON_ENTRIES.map(({ value }) => value);
      assert.deepEqual(strictly(added), {
        ...rest,
        hooks: { ...hooks, Stop: [...hooks?.Stop ?? [], stop], Start: [start] },
        mcp: { ...mcp, fmg: server },
      });
      assert.equal(removals.reduce((text, entry) => jsonEntry.remove(text, entry, blanks), added), original);
    }),
    RUNS,
  );
});

Deno.test("removing a JSON entry from wherever the user has moved it harms nothing else", async () => {
  await fc.assert(
    fc.property(padded(object({ a: scalar, fmg: scalar, b: scalar })), (text) => {
      const { fmg: _, ...rest } = strictly(text), comments = (text) => text.match(/\/\/ a|\/\* \]/g)?.length ?? 0;
      fc.pre(/"fmg":\s*[^\s/]/.test(text));
      const removed = jsonEntry.remove(text, { format: "json", at: ["fmg"] }, {});
      assert.deepEqual([strictly(removed), comments(removed)], [rest, comments(text)]);
    }),
    RUNS,
  );
});

Deno.test("plain JSON stays plain, in the file's own indentation", () => {
  const entry = JSON_ENTRIES[2], expected = { a: 1, mcp: { fmg: entry.value } };
  for (const indent of [2, 4, "\t"]) {
    assert.equal(
      jsonEntry.add(JSON.stringify({ a: 1 }, null, indent), entry, {}),
      JSON.stringify(expected, null, indent),
    );
  }
  assert.deepEqual(JSON.parse(jsonEntry.add('{"mcp":1,"a":1,"mcp":{}}', entry, {})), expected);
});

const TOML_LINES = [
  "",
  "# note",
  "a = 1 # one",
  "[mcp_servers.other]",
  "[t]",
  's = """\n[mcp_servers.fmg]\n"""',
  "\tb = [\n1,\n]",
];
const linesOf = (lines) =>
  fc.tuple(fc.shuffledSubarray(lines), fc.constantFrom("\n", "\r\n"), fc.nat(3))
    .map(([some, eol, ends]) => (some.join("\n") + "\n".repeat(ends)).replaceAll("\n", eol));

Deno.test("a TOML table and an ignore line come and go without a trace", async () => {
  const table = { at: ["mcp_servers", "fmg"], value: { command: 'C:\\a "b" é', args: ["mcp"], env: { A: "1" } } };
  const lines = ["/a", "/b"].map((line) => ({ at: [line], value: line }));
  await fc.assert(
    fc.property(linesOf(TOML_LINES), linesOf(["", "# note", "*.log", "/a"]), fc.boolean(), (toml, ignored, reverse) => {
      const added = tomlTable.add(toml, table, {});
      assert.deepEqual(JSON.stringify(parseToml(added).mcp_servers.fmg), JSON.stringify(table.value));
      assert.equal(tomlTable.remove(added, table, {}), toml);
      const both = lines.reduce((text, line) => markedLine.add(text, line, {}), ignored);
      assert.equal(
        (reverse ? lines.toReversed() : lines).reduce((text, line) => markedLine.remove(text, line, {}), both),
        ignored,
      );
    }),
    { ...RUNS, numRuns: 300 },
  );
});
