import assert from "node:assert/strict";
import { factsFromText, factsToText } from "../../../core/symbols/facts_text.ts";
import { readSource } from "../../../core/symbols/read_source.ts";
import { read } from "../../../core/symbols/reading.ts";
import { readWhenFetched } from "../../../core/symbols/reading_queue.ts";
import { modulePath, moduleText } from "../../bench/generated_project.ts";

const options = { sanitizeOps: false, sanitizeResources: false };

Deno.test("a queue long enough to be shared gives each file what reading it alone gives", options, async () => {
  const readings = Array.from({ length: 60 }, (_, n) => (
    { path: modulePath(n), bytes: Buffer.from(moduleText(n)), wanted: n % 2 ? "facts" : "summary" }
  ));
  const together = await Promise.all(
    readings.map(({ path, bytes, wanted }) => readWhenFetched(path, Promise.resolve(bytes), wanted)),
  );
  for (const [index, reading] of readings.entries()) assert.equal(together[index], await read(reading));
});

Deno.test("a file that cannot be fetched holds up no other", options, async () => {
  const fetches = [Promise.reject(new Error("gone")), Promise.resolve(null), Promise.resolve(Buffer.from("let a;"))];
  const [failed, missing, fine] = await Promise.allSettled(fetches.map((one) => readWhenFetched("a.ts", one, "facts")));
  assert.deepEqual([failed.reason.message, missing.value], ["gone", undefined]);
  assert.equal(factsFromText(fine.value).definitions[0].name, "a");
});

Deno.test("facts come back from their text whole", async () => {
  const facts = await readSource("a.ts", `${moduleText(9)}export const año = price9(\`\n\`.length);\n`);
  assert.ok(facts.references.length > 0);
  assert.deepEqual({ ...factsFromText(factsToText(facts)) }, JSON.parse(JSON.stringify(facts)));
});
