// Real clients find the commands, subagents and skills that setup installs, and hold each role to its tools.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { findClient } from "../../core/clients/index.ts";
import { Place, scenario } from "../harness.ts";
import { DRIVERS, setUp, startClient } from "./drivers.ts";

const OWN = {
  "notes.txt": "UNASKED-FOR\n",
  ".sdd/commands/triage.md":
    "Sort $ARGUMENTS, with !`expr 6000 + 421` and !{expr 6000 + 421} and @notes.txt and @{notes.txt}.",
  ".sdd/roles/audit.md":
    "---\ndescription: Audits the books\nkind: reviewer\n---\nI am THE AUDITOR, and mind ${money}.",
  ".sdd/skills/ledgers/SKILL.md": "---\ndescription: How we keep ledgers\n---\nBalance them.",
};

/** How each client's model hands work to a subagent, and what its tool for editing is called. */
const DELEGATION = {
  claude: {
    edits: /^(Edit|Write)$/,
    to: (subagent_type) => ({
      name: "Agent",
      input: { description: "Help", prompt: "Look.", subagent_type, run_in_background: false },
    }),
  },
  codex: {
    to: (agent_type) => ({ name: "spawn_agent", namespace: "multi_agent_v1", input: { message: "Look.", agent_type } }),
  },
  gemini: {
    edits: /^(write_file|replace)$/,
    to: (agent_name) => ({ name: "invoke_agent", input: { agent_name, prompt: "Look." } }),
  },
  opencode: {
    edits: /^(edit|write)$/,
    to: (subagent_type) => ({ name: "task", input: { description: "Help", prompt: "Look.", subagent_type } }),
  },
};

const run = async (name, repo, script, reword) => await (await startClient(name, repo, script, reword)).done;

/** Types a command, and gives the first request that the model receives. */
async function typed(name, repo, command, words) {
  const line = name === "opencode" ? ["--command", command, words] : `${findClient(name).typed(command)} ${words}`;
  return (await run(name, repo, [], (argv) => argv.flatMap((word) => word === "Go." ? line : word)))[0];
}

function toolsIn(request) {
  return JSON.parse(request).tools.flatMap((tool) => tool.functionDeclarations ?? tool.function ?? tool).map((
    { name },
  ) => name);
}

/** What Gemini CLI stores once its user has acknowledged the project's agents. */
function acknowledge(repo) {
  const hashes = fs.readdirSync(join(repo.path, ".gemini/agents"))
    .map((file) => [file.slice(0, -3), createHash("sha256").update(repo.read(`.gemini/agents/${file}`)).digest("hex")]);
  new Place(repo.sandbox, repo.sandbox.env.HOME)
    .write({ ".gemini/acknowledgments/agents.json": JSON.stringify({ [repo.path]: Object.fromEntries(hashes) }) });
}

async function withTeam(sandbox, name) {
  const repo = sandbox.repo(OWN);
  await setUp(repo, name);
  if (name === "gemini") acknowledge(repo);
  if (name === "codex") {
    fs.appendFileSync(
      join(sandbox.env.HOME, ".codex/config.toml"),
      `[projects."${repo.path}"]\ntrust_level = "trusted"\n`,
    );
  }
  return repo;
}

for (const [name, driver] of Object.entries(DRIVERS)) {
  scenario(`team: ${name} expands the commands in both languages, and runs nothing that one names`, async (sandbox) => {
    const repo = await withTeam(sandbox, name), first = await typed(name, repo, "forge", "tulips");
    for (const text of [/Work out what the user wants/, /tulips/, /ledgers/]) assert.match(first, text);
    const own = await typed(name, repo, "sdd.triage", "tulips");
    assert.match(own, /with the output of `expr 6000 \+ 421` and the output of/);
    assert.doesNotMatch(own, /\b6421\b|UNASKED-FOR/);
    repo.fmg("config set language es");
    repo.fmg(`setup ${name}`);
    assert.match(await typed(name, repo, "sdd.diseñar", "tulipanes"), /Design the first version.*in Spanish/);
  });

  if (name === "codex") continue;
  scenario(`team: ${name} has the active roles as subagents, and only builders can write`, async (sandbox) => {
    const repo = await withTeam(sandbox, name), { to, edits } = DELEGATION[name];
    const finish = name === "gemini" ? { name: "complete_task", input: { result: "Done." } } : null;
    const requests = await run(name, repo, [
      ...[to("fmg-audit"), driver.shell("touch by-audit"), driver.mcp("map", {}), finish],
      ...[to("fmg-backend"), driver.shell("touch by-backend"), finish],
    ]);
    for (const role of ["architect", "data-advisor", "api-designer", "backend", "frontend", "tester", "audit"]) {
      assert.ok(requests[0].includes(`fmg-${role}`), role);
    }
    assert.doesNotMatch(requests[0], /fmg-reviewer/);
    const [reader, builder] = [requests[1], requests[5]];
    assert.deepEqual([/THE AUDITOR/.test(reader), /You are the backend developer/.test(builder)], [true, true]);
    assert.deepEqual([reader, builder].map((request) => toolsIn(request).some((tool) => edits.test(tool))), [
      false,
      true,
    ]);
    assert.deepEqual([reader, builder].map((request) => toolsIn(request).some((tool) => /begin_work$/.test(tool))), [
      false,
      true,
    ]);
    assert.ok(toolsIn(reader).includes(driver.mcp("map").name));
    if (name !== "gemini") assert.match(requests[2], /fmg denied this call \(read-only-role\)/);
    assert.deepEqual(fs.readdirSync(repo.path).filter((file) => file.startsWith("by-")), ["by-backend"]);
  });
}

scenario("team: codex has the active roles as subagents, and the guard holds a reader to reading", async (sandbox) => {
  const repo = await withTeam(sandbox, "codex"), { promise, resolve } = Promise.withResolvers(), ofChild = [];
  // The subagent runs beside its parent, so either may ask next.
  function either(request) {
    if (request.includes("unknown agent_type")) return;
    if (!request.includes("THE AUDITOR")) return promise.then(() => DRIVERS.codex.shell("true"));
    return ofChild.push(request) === 1 ? DRIVERS.codex.shell("touch by-audit") : resolve();
  }
  await run("codex", repo, [DELEGATION.codex.to("fmg-audit"), either, either, either]);
  assert.match(ofChild[1], /fmg denied this call \(read-only-role\)/);
  assert.ok(!fs.existsSync(join(repo.path, "by-audit")));
});
