import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { spawn } from "node:child_process";
import fs from "node:fs";
import { eventually } from "../harness.ts";

/** How long an action takes, in ms. */
export async function timed(action) {
  const started = performance.now();
  await action();
  return performance.now() - started;
}

/** The median time of each action that is given. They take turns, so that a busy moment weighs on all alike. */
export async function medians(rounds, actions, warmUps = 2) {
  const given = Object.entries(actions).filter(([, action]) => action).map(([name, action]) => [name, action, []]);
  for (let round = 0; round < warmUps + rounds; round++) {
    for (const [, action, times] of given) times.push(await timed(action));
  }
  return Object.fromEntries(given.map(([name, , times]) => [name, median(times.slice(warmUps))]));
}

export function median(figures) {
  return figures.toSorted((one, other) => one - other)[figures.length >> 1];
}

/** Runs a whole process in a place, with only the sandbox's environment, and gives its output. */
export function runProcess(place, program, args) {
  const output = new Deno.Command(program, { args, cwd: place.path, env: place.sandbox.env, clearEnv: true })
    .outputSync();
  const text = new TextDecoder().decode(output.stdout.length ? output.stdout : output.stderr);
  assert.ok(output.success, `${args.join(" ")}: ${text}`);
  return text;
}

/** Runs a whole process, and gives its peak memory in MB. That needs GNU time. */
export function peakOf(place, program, args) {
  if (process.platform !== "linux" || !fs.existsSync("/usr/bin/time")) return void runProcess(place, program, args);
  const report = `${place.sandbox.path}/memory`;
  runProcess(place, "/usr/bin/time", ["-f", "%M", "-o", report, program, ...args]);
  return Number(fs.readFileSync(report, "utf8")) / 1024;
}

/** A running process's peak memory in MB, on Linux. */
export function serverPeak(pid) {
  if (process.platform !== "linux") return undefined;
  return Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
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

/** Starts a daemon of fmg or Foremerge, and gives a function that gets from it or, with a body, posts to it. */
export async function daemonOf(place, program) {
  const probe = Deno.listen({ hostname: "127.0.0.1", port: 0 }), address = `127.0.0.1:${probe.addr.port}`;
  probe.close();
  const child = spawn(program, ["daemon", "--bind", address], { cwd: place.path, env: place.sandbox.env });
  place.sandbox.onRemove(() => child.kill());
  await eventually(() => fetch(`http://${address}/healthz`).then((reply) => reply.text(), () => false));
  const [tokenFile] = fs.globSync(`${place.path}/.git/*/token`);
  const headers = {
    "Authorization": `Bearer ${fs.readFileSync(tokenFile, "utf8").trim()}`,
    "Content-Type": "application/json",
  };
  return Object.assign(async (path, body) => {
    const options = body ? { method: "POST", headers, body: JSON.stringify(body) } : { headers };
    const { ok, data, error } = await (await fetch(`http://${address}${path}`, options)).json();
    assert.ok(ok, error?.message);
    return data;
  }, { pid: child.pid });
}

/** Prints a Markdown table, with numbers to three significant digits. */
export function printTable(header, rows) {
  const cell = (value) => typeof value === "number" ? `${Number(value.toPrecision(3))}` : value ?? "";
  console.log(
    ["", header, header.map(() => "---"), ...rows].map((row) => row && `| ${row.map(cell).join(" | ")} |`).join("\n"),
  );
}
