import assert from "node:assert/strict";
import { eventually, scenario } from "../harness.ts";
import { rig } from "./rig.ts";
import { call } from "./scripted_server.ts";

/** A reply of 1000 tokens costs $1, and its prompt nothing. */
const config = { "llm.model": "m", "prices.m": { input: 0, output: 1000 }, "llm.max_output_tokens": 1000 };

const endless = ({ results }) => ({
  ...call("read_file", { path: `${results.length}` }),
  usage: { input: 9, output: 1000 },
});

scenario("a budget of one cent stops the job before any call", async (sandbox) => {
  const { requests, run } = await rig(sandbox, endless);
  const { code, message } = await run({}, { FORGE_BUDGET_USD: "0.01" });
  assert.deepEqual([code, requests.length], ["BUDGET_EXHAUSTED", 0]);
  assert.match(message, /budget of \$0\.01.*FORGE_BUDGET_USD/);
  assert.match((await run({}, { FORGE_BUDGET_USD: "1,50" })).message, /FORGE_BUDGET_USD "1,50"/);
});

scenario("jobs in several processes together never pass the budget, which is each feature's own", async (sandbox) => {
  const slow = (request) => new Promise((resolve) => setTimeout(() => resolve(endless(request)), 100));
  const { requests, start, run } = await rig(sandbox, slow, { config: { ...config, "budget.max_usd": 7.5 } });
  const outcomes = (await Promise.all([1, 2, 3].map(() => start([{}, {}, {}, {}]).done))).flatMap((each) =>
    each.outcomes
  );
  assert.deepEqual(outcomes.map(({ code }) => code), Array(12).fill("BUDGET_EXHAUSTED"));
  assert.equal(requests.length, 7);
  assert.equal(
    outcomes.flatMap(({ progress }) => progress).filter((line) => /\$1\.00 of the budget/.test(line)).length,
    1,
  );
  const other = await run({ feature: "other" }, { FORGE_BUDGET_USD: "1" });
  assert.deepEqual([requests.length, other.spend.spent_usd], [8, 8]);
});

scenario("a job waits for what calls in flight hold, and goes on if they did not need it", async (sandbox) => {
  const cheap = { text: "Done.", usage: { input: 9, output: 10 } };
  const { start } = await rig(sandbox, () => cheap, { config: { ...config, "budget.max_usd": 1.5 } });
  const { outcomes, spend } = await start([{}, {}, {}]).done;
  assert.deepEqual([outcomes.map(({ text }) => text), spend.spent_usd], [["Done.", "Done.", "Done."], 0.03]);
});

scenario("the last of the budget limits the reply's length", async (sandbox) => {
  const settings = { ...config, "llm.max_output_tokens": 16_000, "budget.max_usd": 3 };
  const { requests, run } = await rig(sandbox, [{ text: "Lo", stop: "length" }], { config: settings });
  assert.deepEqual([(await run()).code, requests[0].body.max_tokens], ["BUDGET_EXHAUSTED", 3000]);
});

scenario("a call in flight at kill -9 stays counted, and holds nothing back afterwards", async (sandbox) => {
  const settings = { ...config, "llm.max_output_tokens": 4000, "budget.max_usd": 5 };
  const { requests, start, run } = await rig(sandbox, [{ text: "Well", cut: "stall" }, "Done."], { config: settings });
  const { child, done } = start();
  await eventually(() => requests.length === 1);
  child.kill("SIGKILL");
  await done;
  const { text, calls } = await run();
  assert.equal(text, "Done.");
  assert.deepEqual(calls.map(({ status, cost_usd, estimated }) => [status, cost_usd, estimated]), [
    ["started", 1, true],
    ["ok", 0.1, false],
  ]);
});

scenario("listed, configured and unknown models are priced, and only local ones are free", async (sandbox) => {
  const reply = { text: "Done.", usage: { input: 10_000, cached: 4000, output: 1000 } };
  const prices = { "prices.My-Model.v2": { input: 1, output: 2, cache_read: 0.5 } };
  const { server, start } = await rig(sandbox, () => reply, { config: prices });
  async function costs(models, env) {
    const { outcomes, calls } = await start(models.map((model) => ({ role: { model } })), env).done;
    const isGuess = (model) => calls.find((call) => call.model === model).estimated;
    return outcomes.map(({ model, usage }) => [Number(usage.cost_usd.toFixed(6)), isGuess(model)]);
  }
  assert.deepEqual(await costs(["claude-haiku-4-5-20251001", "my-model.v2", "constructor"]), [
    [0.0114, false],
    [0.01, false],
    [0.171, true],
  ]);
  const ollama = { FORGE_LLM_PROVIDER: "ollama", OLLAMA_BASE_URL: server.url };
  assert.deepEqual(await costs(["qwen3:8b", "big:120b-cloud"], ollama), [[0, false], [0.225, true]]);
  assert.deepEqual(await costs(["qwen3:8b"], { ...ollama, FORGE_BUDGET_USD: "0" }), [[0, false]]);
});

scenario("a server that counts no tokens is not taken as free", async (sandbox) => {
  const { run } = await rig(sandbox, [{ text: "Done.", usage: { input: 0, output: 0 } }], { provider: "openai" });
  const { calls: [{ cost_usd, estimated }] } = await run();
  assert.ok(cost_usd > 0 && estimated);
});
