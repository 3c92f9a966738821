import assert from "node:assert/strict";
import { scenario } from "../harness.ts";
import { approvedInClient } from "../pipeline/agent.ts";

scenario("a task is told the decisions on its scopes and its role's notes, and leaves a note", async (sandbox) => {
  const { repo, agent } = await approvedInClient(sandbox);
  repo.fmg("decisions add --scope file:T001.txt", "End with a newline");
  repo.fmg("decisions add --scope file:elsewhere.txt", "Zeppelins are blue");
  repo.fmg("notes add --role backend", "Money is in cents");
  repo.fmg("notes add --role frontend", "Buttons are round");
  await agent.until("done");
  const { instructions } = agent.seen.find(({ name }) => name === "T001");
  assert.match(instructions, /End with a newline[^]*Money is in cents/);
  assert.doesNotMatch(instructions, /Zeppelins|Buttons/);
  const left = repo.fmg("notes list").filter(({ files }) => files);
  assert.deepEqual(left.map(({ role, files }) => [role, files]), [["backend", ["T001.txt", "tests/T001.sh"]]]);
});
