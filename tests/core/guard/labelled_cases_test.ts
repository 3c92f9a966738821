import assert from "node:assert/strict";
import { scenario } from "../../harness.ts";
import { commandsIn, fixture, guardIn, withFakes } from "./cases.ts";

const guardAtHome = (sandbox) => guardIn(sandbox.repo(undefined, "home/repo"));

scenario("each destructive command is denied by its rule", async (sandbox) => {
  const cases = commandsIn("denied.txt").map(({ command, section }) => [command, section]);
  assert.ok(cases.length > 300);
  assert.deepEqual(await (await guardAtHome(sandbox)).mistakes(cases), []);
});

scenario("safe commands pass, however they look", async (sandbox) => {
  const cases = commandsIn("allowed.txt").map(({ command }) => [command, "pass"]);
  assert.ok(cases.length > 250);
  assert.deepEqual(await (await guardAtHome(sandbox)).mistakes(cases), []);
});

scenario("tool calls of every kind get their labelled verdict", async (sandbox) => {
  const guard = await guardAtHome(sandbox);
  for (const line of fixture("tool_calls.jsonl").trim().split("\n")) {
    const { tool_name, tool_input: input, expect, why } = JSON.parse(line);
    const verdict = tool_name === "Bash"
      ? await guard.shell(withFakes(input.command))
      : tool_name === "Read"
      ? await guard.read(input.file_path)
      : await guard.write(input.file_path, withFakes(input.content ?? input.new_string), input.old_string);
    assert.equal(verdict === "pass" ? "allow" : "deny", expect, why);
  }
});
