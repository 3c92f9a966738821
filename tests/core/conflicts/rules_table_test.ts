import assert from "node:assert/strict";
import { PAIR_RULES, USE_RULES } from "../../../core/conflicts/code_rules/index.ts";
import { RULES } from "../../../core/conflicts/rules.ts";

Deno.test("every code rule is in the table that the config and SARIF read", () => {
  const listed = Object.keys(RULES).filter((id) => id.startsWith("FM-S"));
  assert.deepEqual([...USE_RULES, ...PAIR_RULES].map(({ id }) => id).sort(), listed);
});
