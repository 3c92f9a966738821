import assert from "node:assert/strict";
import * as fc from "fast-check";
import { defuse } from "../../../core/team/defuse.ts";

/** What some client runs or attaches by itself. These are only ever matched, never run. */
const LIVE = /!`|!\{|```!|@\{|(?<![\w`])@[^\s`]/;

Deno.test("what a client would run or attach becomes text, and other text stays", () => {
  assert.equal(
    defuse("See !`git status` and !{git log}."),
    "See the output of `git status` and the output of `git log`.",
  );
  assert.equal(defuse("Read @src/a.ts first"), "Read `@src/a.ts` first");
  const plain = "Done! Mail a@b.example, use `@types/node`, and check a != b for $ARGUMENTS.\n\n![logo](a.png)";
  assert.equal(defuse(plain), plain);
});

Deno.test("nothing live is left, whatever stands for the arguments", async () => {
  const piece = fc.constantFrom(
    ...["!", "`", "```", "{", "}", "@", "$", " ", "\n", "\r", "\x1b", "a", ".env", "\\"],
    ...["$ARGUMENTS", "$ARGUMENTS[0]", "$1", "${NAME}", "{{args}}"],
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), fc.constantFrom("", "word", "two words "), (pieces, typed) => {
      const text = defuse(pieces.join(""));
      assert.doesNotMatch(text.replaceAll("$ARGUMENTS", "{{args}}"), LIVE);
      assert.doesNotMatch(text.replace(/\$ARGUMENTS(\[0\])?|\$1|\$\{NAME\}|\{\{args\}\}/g, typed), LIVE);
    }),
    { seed: 7, numRuns: 20_000 },
  );
});
