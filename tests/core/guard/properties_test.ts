import assert from "node:assert/strict";
import * as fc from "fast-check";
import { scenario } from "../../harness.ts";
import { commandsIn, guardIn } from "./cases.ts";

const RUNS = { seed: 4, numRuns: 500 };
const quote = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

/** A `cd` that is bound to fail is known as such only at the start of a line. */
const DENIED = commandsIn("denied.txt").filter(({ command }) => !command.startsWith("cd missing"));
const ALLOWED = commandsIn("allowed.txt").filter(({ command }) => !command.includes("unterminated"));

/** Ways to write a command so that it still runs. */
const WRAPPINGS = [
  (command) => `npm test && {\n${command}\n}`,
  (command) => `ls\n${command}\necho done`,
  (command) => `(\n${command}\n) 2>&1 | tail -5`,
  (command) => `if test -d src; then\n${command}\nfi`,
  (command) => `for attempt in 1 2; do (\n${command}\n) done`,
  (command) => `result=$(\n${command}\n)`,
  (command) => `bash -lc ${quote(command)}`,
  (command) => `CI=1 timeout 60 sudo -E sh -c ${quote(command)}`,
  (command) => `eval ${quote(command)}`,
  (command) => `printf %s ${quote(command)} | bash`,
  (command) => `bash <<'END_${command.length}'\n${command}\nEND_${command.length}`,
];

/** Ways to only mention one. */
const MENTIONS = [
  (command) => `echo ${quote(command)}`,
  (command) => `git commit -m ${quote(command)}`,
  (command) => `grep -rnF -e ${quote(command)} docs`,
  (command) => `cat >> docs/notes.md <<'END'\n${command}\nEND`,
  (command) => `ls # ${command.replaceAll("\n", " ")}`,
];

const wrappings = fc.array(fc.constantFrom(...WRAPPINGS), { minLength: 1, maxLength: 3 });
const wrapped = (command, steps) => steps.reduce((text, wrap) => wrap(text), command);

function property(name, inputs, check, runs = RUNS) {
  scenario(name, async (sandbox) => {
    const guard = await guardIn(sandbox.repo(undefined, "home/repo"));
    await fc.assert(fc.asyncProperty(...inputs, (...values) => check(guard, ...values)), runs);
  });
}

property(
  "wrapping or chaining a denied command keeps it denied",
  [fc.constantFrom(...DENIED), wrappings],
  async (guard, { command, section }, steps) => assert.equal(await guard.shell(wrapped(command, steps)), section),
);

property(
  "wrapping or chaining a safe command keeps it safe",
  [fc.constantFrom(...ALLOWED), wrappings],
  async (guard, { command }, steps) => assert.equal(await guard.shell(wrapped(command, steps)), "pass"),
);

property(
  "a denied command passes when it is only mentioned",
  [
    fc.constantFrom(...DENIED.filter(({ section }) => section !== "credential")),
    fc.constantFrom(...MENTIONS),
    wrappings,
  ],
  async (guard, { command }, mention, steps) =>
    assert.equal(await guard.shell(wrapped(mention(command), steps)), "pass"),
);

const CODE = ["(", ")", "[", "]", "{", "}", ".", " . ", "->", ",", "=", ":", "+", "/", "%", "\n", " ", "'", '"', "`"]
  .concat("a", "$a", "for a in ", "f'{a}'", "`${a}`", "[]", "'dist'", "Path", "join", "format", "glob", "open", "run");

property(
  "any inline code is read to its end",
  [fc.array(fc.constantFrom(...CODE), { maxLength: 30, size: "max" })],
  async (guard, pieces) => assert.notEqual(await guard.shell(`python3 -c ${quote(pieces.join(""))}`), "unreadable"),
  { ...RUNS, numRuns: 2000 },
);

const WORDS = [...new Set([...DENIED, ...ALLOWED].flatMap(({ command }) => command.split(" ")))];
const PROGRAMS = [...new Set([...DENIED, ...ALLOWED].map(({ command }) => command.split(" ")[0]))];
const ODD = ["''", "constructor", "__proto__", "'[*'", "'+(*'", "\0", "${", "$((", "\uE000", "\uD800", "--", "-"];
const word = fc.oneof(fc.constantFrom(...WORDS), fc.constantFrom(...ODD), fc.string({ maxLength: 6 }));

property(
  "any text gets a verdict, and a denial says why and what to do",
  [fc.constantFrom(...PROGRAMS), fc.array(word, { maxLength: 6 })],
  async (guard, program, words) => {
    const text = words.join(" ");
    const calls = [
      { kind: "shell", command: `${program} ${text}` },
      { kind: "read", paths: words, glob: words[0] },
      { kind: "write", writes: words.map((path) => ({ path, text })) },
    ];
    for (const call of calls) {
      const denial = await guard.judge(call);
      if (denial) assert.match(`${denial.reason}\n${denial.alternative}`, /^[^\n\uE000-\uE002]+\.\n[^\n]+\.$/);
    }
  },
  { ...RUNS, numRuns: 2000 },
);
