import assert from "node:assert/strict";
import * as fc from "fast-check";
import { backoffMs, classify } from "../../core/workers/fault.ts";
import { eventually, FMG, scenario } from "../harness.ts";
import { rig } from "./rig.ts";
import { call, scriptedServer } from "./scripted_server.ts";

const NOW = { "retry-after-ms": "1" }, append = call("shell", { command: "echo ran >> count" });

for (const provider of ["anthropic", "openai", "openai responses", "ollama"]) {
  scenario(`${provider}: half a reply is never acted on, however it ends, and is charged for`, async (sandbox) => {
    const cuts = ["end", "error", "garbage", "stall"], seen = new Set();
    const { worktree, start } = await rig(sandbox, ({ text, results }) => {
      const cut = cuts.find((cut) => text.includes(`cut by ${cut}`)), isFirst = !seen.has(cut);
      seen.add(cut);
      return isFirst ? { ...call("shell", { command: "echo half >> count" }), cut } : results[0] ? "Done." : append;
    }, { provider, config: { "llm.timeout_seconds": 1 } });
    const { outcomes, calls } = await start(cuts.map((cut) => ({ prompt: `cut by ${cut}` }))).done;
    assert.deepEqual(outcomes.map(({ text, message }) => text ?? message), cuts.map(() => "Done."));
    assert.equal(worktree.read("count"), "ran\n".repeat(4));
    assert.match(outcomes[1].progress[0], /Overloaded; trying again/);
    assert.match(outcomes[3].progress[0], /no answer for 1 s/);
    assert.ok(
      calls.filter(({ status, estimated, input_tokens }) => status === "failed" && estimated && input_tokens).length >=
        4,
    );
  });
}

scenario("a reply that is too long is dropped, and one that is refused fails the job", async (sandbox) => {
  const { worktree, start } = await rig(sandbox, ({ text }) => {
    if (text.includes("refuse")) return { text: "No.", stop: "refused" };
    return text.includes("only at first") && text.includes("length limit") ? "Done." : { ...append, stop: "length" };
  });
  const { outcomes } = await start([{ prompt: "only at first" }, { prompt: "always" }, { prompt: "refuse" }]).done;
  assert.deepEqual(outcomes.map(({ text, code }) => text ?? code), ["Done.", "WORKER_FAILED", "WORKER_FAILED"]);
  assert.match(outcomes[1].message, /llm\.max_output_tokens/);
  assert.equal(worktree.git("status", "--porcelain"), "");
});

scenario("a model that never finishes is stopped", async (sandbox) => {
  const read = ({ text, results }) => call("read_file", { path: text.includes("stuck") ? "a" : `a${results.length}` });
  const { outcomes, calls } = await (await rig(sandbox, read, { config: { "llm.max_steps": 8 } }))
    .start([{ prompt: "stuck" }, { prompt: "busy" }]).done;
  assert.match(outcomes[0].message, /keeps repeating "read_file a"/);
  assert.match(outcomes[1].message, /still working after 8 calls/);
  assert.equal(calls.length, 6 + 8);
});

scenario("a server's wait is kept, and a redirect is not followed with the key", async (sandbox) => {
  const elsewhere = await scriptedServer(sandbox, () => "Hello.");
  const { requests, run } = await rig(sandbox, [
    { status: 429, headers: { "retry-after-ms": "700" } },
    { status: 307, headers: { location: `${elsewhere.url}/v1/messages` } },
  ]);
  assert.match((await run()).message, /HTTP 307.*Check the address/);
  assert.ok(requests[1].at - requests[0].at >= 690);
  assert.equal(elsewhere.requests.length, 0);
});

scenario("the breaker opens across processes, tries once when half-open, and can be reset", async (sandbox) => {
  let isDown = true;
  const config = { "llm.retries": 2, "breaker.open_seconds": 3600 };
  const { repo, requests, run } = await rig(sandbox, () => isDown ? { status: 503, headers: NOW } : "Up.", { config });
  const states = () => repo.fmg("breaker show").breakers.map(({ provider, state }) => `${provider} ${state}`);
  const expire = () =>
    repo.sql("UPDATE meta SET value = json_set(value, '$.retry_at', '2000') WHERE key GLOB 'breaker:*'");

  assert.match((await run()).message, /in 3 tries: HTTP 503/);
  assert.deepEqual([requests.length, states()], [3, ["anthropic closed"]]);
  await run();
  const refused = await run();
  assert.deepEqual([refused.code, requests.length, states()], ["BREAKER_OPEN", 6, ["anthropic open"]]);
  assert.match(refused.message, /fmg breaker reset/);

  expire();
  assert.deepEqual(states(), ["anthropic half-open"]);
  assert.deepEqual([(await run()).code, requests.length, states()], ["PROVIDER_ERROR", 7, ["anthropic open"]]);
  assert.match(repo.exec(FMG, ["breaker", "reset"], { env: { FMG_WORKER: "1" } }).stderr, /FORBIDDEN/);
  assert.deepEqual(repo.fmg("breaker reset").closed, ["anthropic"]);
  await run();
  isDown = false;
  assert.deepEqual([(await run()).text, states()], ["Up.", []]);
});

scenario("cancelling ends a wait for the server, and a wait to retry", async (sandbox) => {
  const script = [{ text: "Well", cut: "stall" }, { status: 429, headers: { "retry-after": "100" } }];
  const { requests, start } = await rig(sandbox, script), { done, cancel } = start([{}, {}]);
  await eventually(() => requests.length === 2);
  cancel();
  const { outcomes, calls } = await done;
  assert.deepEqual([outcomes.map(({ code }) => code), calls.map(({ status }) => status)], [
    ["CANCELLED", "CANCELLED"],
    ["failed", "failed"],
  ]);
});

Deno.test("faults are sorted by status, and by what the body says", () => {
  const kindOf = (statusCode, error = {}, responseHeaders) =>
    classify({ statusCode, responseBody: JSON.stringify({ error }), responseHeaders }).kind;
  for (const status of [408, 409, 429, 500, 502, 503, 529]) assert.equal(kindOf(status), "passing");
  for (const status of [301, 400, 401, 403, 404, 422]) assert.equal(kindOf(status), "lasting");
  assert.equal(kindOf(429, { code: "insufficient_quota" }), "lasting");
  assert.equal(kindOf(429, { details: { error_code: "enforced_spend_limit_reached" } }), "lasting");
  assert.equal(kindOf(500, {}, { "x-should-retry": "false" }), "lasting");
  assert.equal(kindOf(400, {}, { "x-should-retry": "true" }), "passing");
  assert.equal(kindOf(400, { code: "content_filter" }), "filtered");
  assert.equal(kindOf(400, { code: "context_length_exceeded" }), "overflow");
  assert.equal(kindOf(400, { message: "prompt is too long: 210000 tokens > 200000 maximum" }), "overflow");
  assert.equal(kindOf(400, { message: "request (6035 tokens) exceeds the available context size" }), "overflow");
  assert.equal(classify(new TypeError("fetch failed")).kind, "passing");

  const waitOf = (after) => classify({ statusCode: 429, responseHeaders: { "retry-after": after } }, 0).waitMs;
  assert.deepEqual(["2", "0", "Thu, 01 Jan 1970 00:00:05 GMT", "-1", "soon"].map(waitOf), [
    2000,
    0,
    5000,
    0,
    undefined,
  ]);
  assert.ok(backoffMs(1) >= 375 && backoffMs(1) <= 500 && backoffMs(20) >= 12_000 && backoffMs(20) <= 16_000);
});

Deno.test("whatever a call throws becomes one short line that is safe for a terminal", async () => {
  const thrown = fc.oneof(fc.jsonValue(), fc.string({ unit: "binary", size: "large" }).map((text) => new Error(text)));
  await fc.assert(
    fc.property(thrown, (error) => assert.match(classify(error).message, /^\P{Cc}{0,301}$/u)),
    { seed: 6, numRuns: 300 },
  );
});
