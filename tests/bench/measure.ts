import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { spawn } from "node:child_process";

/** The median time of each action in ms. They take turns, so that a busy moment weighs on all alike. */
export async function medians(rounds, actions) {
  const times = Object.fromEntries(Object.keys(actions).map((name) => [name, []]));
  for (let round = -2; round < rounds; round++) {
    for (const [name, action] of Object.entries(actions)) {
      const started = performance.now();
      await action();
      if (round >= 0) times[name].push(performance.now() - started);
    }
  }
  return Object.fromEntries(
    Object.entries(times).map(([name, list]) => [name, list.sort((a, b) => a - b)[rounds >> 1]]),
  );
}

/** Runs a whole process in a place, with only the sandbox's environment. */
export function runProcess(place, program, args) {
  const output = new Deno.Command(program, { args, cwd: place.path, env: place.sandbox.env, clearEnv: true })
    .outputSync();
  assert.ok(
    output.success,
    `${args.join(" ")}: ${new TextDecoder().decode(output.stdout.length ? output.stdout : output.stderr)}`,
  );
}

/** The thinnest MCP client, so that the time is the server's. */
export async function connect(place, program) {
  const child = spawn(program, ["mcp"], { cwd: place.path, env: place.sandbox.env });
  place.sandbox.onRemove(() => child.kill());
  let answer, id = 0;
  createInterface({ input: child.stdout }).on("line", (line) => answer(JSON.parse(line).result));
  const request = (method, params) =>
    new Promise((resolve) => {
      answer = resolve;
      child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: ++id, method, params })}\n`);
    });
  await request("initialize", {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "bench", version: "1" },
  });
  async function call(name, input) {
    const { isError, content, structuredContent } = await request("tools/call", { name, arguments: input });
    assert.ok(!isError, content[0].text);
    return structuredContent;
  }
  return { pid: child.pid, request, call };
}

/** Prints a Markdown table, with numbers to three significant digits. */
export function printTable(header, rows) {
  const cell = (value) => typeof value === "number" ? `${Number(value.toPrecision(3))}` : value ?? "";
  console.log(
    ["", header, header.map(() => "---"), ...rows].map((row) => row && `| ${row.map(cell).join(" | ")} |`).join("\n"),
  );
}
