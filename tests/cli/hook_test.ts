import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../harness.ts";

Deno.test("what the hook loads before a shell call holds no argument parser, SQLite or Git runner", () => {
  const loaded = new Set(["cli/hook.ts", "core/guard/shell/trace_command.ts"]);
  for (const file of loaded) {
    if (!file.endsWith(".ts")) continue;
    for (
      const [, from] of fs.readFileSync(join(ROOT, file), "utf8").matchAll(/^import (?!type )[^;]*? from "(.+?)"/gm)
    ) {
      loaded.add(from.startsWith(".") ? join(dirname(file), from) : from);
    }
  }
  assert.ok(loaded.has("core/guard/judge_tool_call.ts"));
  assert.deepEqual([...loaded].filter((file) => /commander|sqlite\/(database|engine)|run_git/.test(file)), []);
});
