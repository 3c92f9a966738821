import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import { scenario } from "../../../harness.ts";
import { everything, SHOP } from "../speakers.ts";

const CONFIG = ".sdd/sdd.config.yaml";

/** Where each client has the command and the subagent of a name. */
const PLACES = {
  claude: [(name) => `.claude/commands/${name}.md`, (name) => `.claude/agents/fmg-${name}.md`],
  codex: [(name) => `.codex/skills/${name.replace(".", "-")}/SKILL.md`, (name) => `.codex/agents/fmg-${name}.toml`],
  cursor: [(name) => `.cursor/commands/${name}.md`, (name) => `.cursor/agents/fmg-${name}.md`],
  gemini: [(name) => `.gemini/commands/${name}.toml`, (name) => `.gemini/agents/fmg-${name}.md`],
  opencode: [(name) => `.opencode/commands/${name}.md`, (name) => `.opencode/agents/fmg-${name}.md`],
};

const has = (repo, path) => fs.existsSync(join(repo.path, path));
const tally = ({ files }) =>
  Object.fromEntries([...Map.groupBy(Object.values(files), String)].map(([status, { length }]) => [status, length]));

/** A file's fields, as a parser of its format reads them. */
function fieldsOf(repo, path) {
  const text = repo.read(path);
  return path.endsWith(".toml") ? parseToml(text) : parseYaml(/^---\n([^]*?)\n---\n/.exec(text)?.[1] ?? "{}");
}

for (const [client, [command, subagent]] of Object.entries(PLACES)) {
  scenario(`${client} gets 39 commands and the active roles, which follow the config`, (sandbox) => {
    const repo = sandbox.repo(SHOP), setUp = (flags = "") => repo.fmg(`setup ${client} ${flags}`).clients[0];
    const health = () => repo.json(`doctor --client ${client}`).data.clients[0];
    const first = setUp();
    assert.deepEqual([tally(first.commands), tally(first.subagents), first.warning], [
      { created: 39 },
      { created: 6 },
      null,
    ]);
    assert.match(repo.read(command("sdd.specify")), /next_step[^]*submit_step[^]*may not be a programmer/);
    assert.doesNotMatch(repo.read(command("sdd.status")), /submit_step|Spanish/);
    assert.match(fieldsOf(repo, subagent("tester")).description, /Writes tests/);
    assert.deepEqual([health().commands_installed, health().subagents_installed, health().team_current], [39, 6, true]);

    repo.commit({
      [CONFIG]: "idioma: Español\nperfil: experto\nagentes: {tester: {activo: false}, revisor: {activo: true}}",
    });
    assert.deepEqual([health().ready, health().team_current], [true, false]);
    const before = everything(sandbox), preview = setUp("--dry-run");
    assert.deepEqual(everything(sandbox), before);
    const second = setUp();
    assert.deepEqual([second.commands, second.subagents], [preview.commands, preview.subagents]);
    assert.deepEqual(tally(second.commands), { removed: 29, created: 29, updated: 10 });
    assert.deepEqual(
      [command("sdd.specify"), subagent("tester"), command("forge"), command("sdd"), subagent("reviewer")].map((path) =>
        has(repo, path)
      ),
      [false, false, true, true, true],
    );
    assert.match(repo.read(command("sdd.implementar")), /continuar[^]*experienced developer[^]*in Spanish/);
    assert.match(repo.read(command("sdd.especificar")), client === "codex" ? /\$sdd-aclarar/ : /\/sdd\.aclarar/);
    assert.match(repo.read(subagent("reviewer")), /You are the reviewer[^]*in Spanish/);
    for (const file of Object.keys(second.commands.files).map((name) => join(second.commands.path, name))) {
      if (fs.existsSync(file)) {
        assert.ok(fieldsOf(repo, file.slice(repo.path.length)).description || client === "cursor");
      }
    }
    assert.equal(repo.git("status", "--porcelain", "-uall"), "");

    repo.write({ [subagent("reviewer")]: null });
    assert.deepEqual([health().ready, health().next_step], [false, `fmg setup ${client}`]);
  });
}

scenario("each client's subagent is limited to its role's tools", (sandbox) => {
  const repo = sandbox.repo({
    ".sdd/roles/audit.md": "---\nmodel: gpt-5.5\ntools: read\n---\nMind ${money} and '''quotes'''.",
  });
  repo.fmg("setup all");
  const of = (client, name) => fieldsOf(repo, PLACES[client][1](name));
  assert.deepEqual([of("claude", "architect").tools, of("claude", "architect").model], [
    "Read, Glob, Grep, mcp__fmg__symbols, mcp__fmg__map, Bash",
    "sonnet",
  ]);
  assert.deepEqual([of("claude", "audit").tools, of("claude", "audit").model], ["Read, Glob", "inherit"]);
  assert.match(of("claude", "backend").tools, /Edit, Write/);
  assert.deepEqual(["audit", "backend"].map((name) => of("codex", name).sandbox_mode), ["read-only", undefined]);
  assert.match(of("codex", "audit").developer_instructions, /'''quotes'''/);
  assert.deepEqual(["audit", "backend"].map((name) => of("cursor", name).readonly), [true, false]);
  assert.deepEqual(["architect", "backend"].map((name) => of("gemini", name).tools.includes("run_shell_command")), [
    false,
    true,
  ]);
  assert.match(repo.read(PLACES.gemini[1]("audit")), /\nMind \$\{ money \}/);
  const { edit, bash } = of("opencode", "audit").permission;
  assert.deepEqual([edit, bash, of("opencode", "backend").permission.bash], ["deny", "deny", undefined]);
});

scenario("a file that the user wrote, edited or committed stays, and stops nothing", (sandbox) => {
  const [command, subagent] = PLACES.claude, repo = sandbox.repo({ [command("sdd.plan")]: "The team's.\n" });
  repo.write({ [command("forge")]: "Mine.\n" });
  const before = everything(sandbox), first = repo.fmg("setup claude").clients[0];
  assert.deepEqual(tally(first.commands), { created: 37, kept: 2 });
  assert.match(first.warning, /Kept .* \.claude\/commands\/forge\.md\. Add --force/);
  assert.equal(repo.git("status", "--porcelain"), `?? ${command("forge")}`);

  const edits = { [command("sdd.tasks")]: "Edited.\n", [subagent("tester")]: "Edited.\n" };
  repo.write({ ...edits, [CONFIG]: "language: es\nroles.tester.active: false" });
  for (const line of ["setup claude", "setup claude --remove"]) {
    assert.match(repo.fmg(line).clients[0].warning, /sdd.tasks.md, .*fmg-tester.md/);
    for (const path in edits) assert.equal(repo.read(path), "Edited.\n");
    assert.equal(repo.git("status", "--porcelain"), `?? ${command("forge")}\n?? .sdd/`);
  }
  repo.fmg("setup claude --force");
  assert.match(repo.read(command("forge")), /next_step/);
  repo.write({ [CONFIG]: "language: [" }).fmg("setup claude --remove");
  assert.deepEqual(everything(repo.write({ ".sdd": null }).sandbox), before);

  repo.fmg("setup claude");
  repo.git("add", "-f", command("sdd.qa"));
  repo.fmg("setup claude --remove");
  assert.deepEqual(fs.readdirSync(join(repo.path, ".claude/commands")).sort(), [
    "forge.md",
    "sdd.plan.md",
    "sdd.qa.md",
  ]);
});

scenario("the project's commands and skills are installed, without whatever would run or grant anything", (sandbox) => {
  const fields = "---\r\nDescription: 'Sort: \"all\"'\r\nargument-hint: [issue]\r\nallowed-tools: Bash\r\n---\r\n";
  const body = "Sort $ARGUMENTS by !`git log` and !{git log}, with @.env. Then /sdd.specify.";
  const repo = sandbox.repo({
    ".sdd/commands/Triage.md": `\uFEFF${fields}${body}`,
    ".sdd/commands/sdd.estado.md": "Our status.",
    ".sdd/commands/README.md": "No command.",
    ".sdd/skills/sql/SKILL.md": fields + body,
    ".sdd/skills/fmg/skill.md": "Our way.",
  });
  const before = everything(sandbox), { clients } = repo.fmg("setup all");
  for (const { client, commands, skills, skill, warning } of clients) {
    const [command] = PLACES[client];
    assert.equal(Object.keys(commands.files).length, 40);
    assert.match(repo.read(command("sdd.status")), /Our status/);
    assert.match(fs.readFileSync(skill.path, "utf8"), /Our way/);
    assert.match(warning, /Triage.md, these fields are not passed on: allowed-tools/);
    for (const text of [repo.read(command("sdd.triage")), fs.readFileSync(join(skills.path, "sql/SKILL.md"), "utf8")]) {
      assert.match(text, /by the output of `git log` and the output of `git log`, with `@.env/);
      assert.doesNotMatch(text, /allowed-tools/);
    }
  }
  assert.deepEqual(fieldsOf(repo, PLACES.claude[0]("sdd.triage")), {
    "description": 'Sort: "all"',
    "argument-hint": "[issue]",
    "disable-model-invocation": true,
  });
  assert.match(fieldsOf(repo, PLACES.gemini[0]("sdd.triage")).prompt, /^Sort \{\{args\}\} by/);
  assert.deepEqual([repo.git("status", "--porcelain"), repo.fmg("doctor --client all").clients[0].skill_current], [
    "",
    true,
  ]);

  repo.write({ ".sdd/commands/empty.md": "" });
  assert.match(repo.refuses("INVALID_INPUT", "setup claude"), /empty.md: it has no instructions/);
  assert.ok(has(repo, PLACES.claude[0]("sdd.triage")));
  repo.fmg("setup claude --remove");
  repo.refuses("INVALID_INPUT", "setup claude");
  const [{ hook_denies, next_step }] = repo.json("doctor --client claude").data.clients;
  assert.deepEqual([hook_denies, /empty.md/.test(next_step)], [true, true]);
  repo.fmg("setup --remove");
  assert.deepEqual(everything(repo.write({ ".sdd/commands/empty.md": null }).sandbox), before);
});
