import assert from "node:assert/strict";
import { parseApplyPatch } from "../../../core/guard/apply_patch.ts";

const PATCH = `*** Begin Patch
*** Add File: docs/new page.md
+one
+*** Delete File: only text
*** Update File: src/a.ts
*** Move to: src/b.ts
@@ function a
 kept
-old
+new
*** End of File
*** Delete File: src/c.ts
*** End Patch
`;

const WRITES = [
  { path: "docs/new page.md", text: "one\n*** Delete File: only text\n" },
  { path: "src/a.ts", deletes: true },
  { path: "src/b.ts", text: "new\n", replaces: "old\n" },
  { path: "src/c.ts", deletes: true },
];

Deno.test("a patch reads the same alone, with CRLF and in a heredoc", () => {
  for (const text of [PATCH, PATCH.replaceAll("\n", "\r\n"), `apply_patch <<'EOF'\n${PATCH}EOF\n+after`]) {
    assert.deepEqual(parseApplyPatch(text), WRITES);
  }
});

Deno.test("text that is no patch has no writes", () => {
  assert.deepEqual(parseApplyPatch("*** Delete File: a\n+b"), []);
});
