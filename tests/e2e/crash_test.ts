import assert from "node:assert/strict";
import fs from "node:fs";
import { createInterface } from "node:readline";
import * as fc from "fast-check";
import { scenario } from "../harness.ts";

const WRITERS = 16, KILLS = 80;

scenario("16 writers under random kill -9 lose no acknowledged write, and no survivor fails", async (sandbox) => {
  const repo = sandbox.repo(), agent = repo.fmg("agent register --name ana").id, journal = `${repo.ledger}-journal`;
  const acknowledged = [], failures = [], running = new Map();
  let stopping = false, serial = 0, hotJournals = 0;

  sandbox.onRemove(() => stopping = true);

  async function byCommandLine(slot) {
    const n = serial++,
      writer = repo.start(`--json intent publish --agent ${agent} --task t --summary job${n} --scope api:n${n}=add`);
    running.set(slot, writer.child);
    const { code, signal, stdout } = await writer.done;
    if (stdout.startsWith('{"ok":true')) acknowledged.push(JSON.parse(stdout).data.intent.id);
    if (code !== 0 && signal !== "SIGKILL") failures.push(stdout);
  }

  // A warm server spends most of its time in a transaction or waiting for one, so kills land inside them.
  async function byServer(slot) {
    const { child, done } = repo.start("mcp");
    running.set(slot, child);
    const send = (method, params) =>
      child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: serial++, method, params })}\n`);
    child.stdin.on("error", () => {});
    createInterface({ input: child.stdout }).on("line", (line) => {
      const { result } = JSON.parse(line);
      if (result.isError) failures.push(line);
      else if (result.structuredContent) acknowledged.push(result.structuredContent.intent.id);
      if (stopping) child.stdin.end();
      else {send("tools/call", {
          name: "publish_intent",
          arguments: { agent_id: agent, task: "t", summary: `job${serial}` },
        });}
    });
    send("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "test", version: "1" } });
    const { code, signal, stderr } = await done;
    if (code !== 0 && signal !== "SIGKILL") failures.push(stderr);
  }

  const writers = Array.from({ length: WRITERS }, async (_, slot) => {
    while (!stopping) await (slot % 2 ? byCommandLine : byServer)(slot);
  });
  const kills = await fc.sample(fc.tuple(fc.nat(WRITERS - 1), fc.nat(60)), { seed: 3, numRuns: KILLS });
  for (const [index, [slot, pause]] of kills.entries()) {
    await new Promise((resolve) => setTimeout(resolve, 20 + pause));
    // Every other kill is aimed at whoever holds the lock, where the system says who that is.
    const holder = index % 2 && fs.existsSync("/proc/locks") && fs.readFileSync("/proc/locks", "utf8").split("\n")
      .find((line) => line.includes(`:${fs.statSync(repo.ledger).ino} `))?.split(/\s+/)[4];
    const victim = [...running.values()].find(({ pid }) => pid === Number(holder)) ?? running.get(slot);
    const isHot = () => fs.existsSync(journal) && fs.readFileSync(journal).subarray(0, 28).some(Boolean);
    if (victim.kill("SIGKILL") && isHot()) hotJournals++;
  }
  stopping = true;
  await Promise.all(writers);

  assert.deepEqual(failures, []);
  assert.ok(
    acknowledged.length > KILLS && hotJournals > 0,
    `${acknowledged.length} writes, ${hotJournals} kills in mid-write`,
  );
  assert.equal(repo.sql("PRAGMA integrity_check")[0].integrity_check, "ok");
  const stored = new Set(repo.sql("SELECT id FROM intents").map(({ id }) => id));
  assert.deepEqual(acknowledged.filter((id) => !stored.has(id)), []);
  const { valid, events_verified } = repo.fmg("events audit");
  assert.deepEqual([valid, events_verified], [true, stored.size + 1]);
});

scenario("16 first commands at once make one ledger", async (sandbox) => {
  const repo = sandbox.repo();
  const results = await Promise.all(
    Array.from({ length: WRITERS }, (_, n) => repo.start(`agent register --name a${n}`).done),
  );
  assert.deepEqual(results.map(({ stderr }) => stderr).join(""), "");
  assert.equal(repo.fmg("agent list").length, WRITERS);
});
