// Features that the real Spec Kit and OpenSpec have laid out are built by the stub, and exported back to those tools.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import { basename, dirname, join } from "node:path";
import { Place, scenario } from "../harness.ts";

assert.deepEqual(Object.keys(os.networkInterfaces()), ["lo"], 'Run these with "deno task test:formats".');

const installed = (path) => join(process.env.FMG_FORMATS_FOLDER, path);

/** Runs one of the tools, which must succeed; gives what it printed. */
function tool(place, program, line, ...args) {
  const env = { PATH: process.env.PATH, OPENSPEC_TELEMETRY: "0", DO_NOT_TRACK: "1", NO_COLOR: "1" };
  const { code, stdout, stderr } = place.exec(program, [...line.split(" "), ...args], { env, input: "" });
  assert.equal(code, 0, `${program} ${line}: ${stdout}${stderr}`);
  return stdout;
}

const openspec = (place, line) => tool(place, installed("node_modules/.bin/openspec"), line);
const script = (place, line, ...args) => JSON.parse(tool(place, "bash", `.specify/scripts/bash/${line}`, ...args));

function project(sandbox) {
  sandbox.env.FORGE_LLM_PROVIDER = "stub";
  return sandbox.repo();
}

/** Approves whatever an imported feature waits for, and has it built. It gives the headings of its tasks. */
function build(repo, { id }) {
  repo.fmg(`approve spec ${id}`);
  assert.equal(repo.fmg(`resume ${id}`).stage, "plan", "the plan names the project's first check");
  repo.fmg(`approve plan ${id}`);
  const { stage, tasks } = repo.fmg(`resume ${id}`);
  assert.equal(stage, "done");
  return tasks.map(({ title }) => title);
}

/** Exports a feature into a new OpenSpec project, which must validate it, count its tasks as done and archive it. */
function exportToOpenSpec(repo, feature, tasks) {
  const out = repo.sandbox.folder("out"), exported = repo.fmg(`export ${feature.id} --format openspec --out ../out`);
  const change = basename(dirname(exported.files[0]));
  assert.match(openspec(out, "validate --all --strict --no-interactive"), /1 passed, 0 failed/);
  const [{ completedTasks, totalTasks }] = JSON.parse(openspec(out, "list --json")).changes;
  assert.deepEqual([completedTasks, totalTasks], [tasks.length, tasks.length]);
  assert.deepEqual(repo.fmg(`import ../out/openspec/changes/${change}`).criteria, feature.criteria);
  openspec(out, `archive ${change} --yes`);
  assert.match(openspec(out, "validate --specs --strict --no-interactive"), /1 passed, 0 failed/);
}

/** A template of Spec Kit's with each blank filled in, and its samples of tasks numbered. */
function filled(template) {
  let count = 0, last = 100;
  return template.replace(/\[(?![ xP]\]|US\d\])(?:[^[\]\n]|\[[^\]]*\])*\]/g, () => `the loan rule ${++count}`)
    .replaceAll("TXXX", () => `T${++last}`).replace("$ARGUMENTS", "Lend books");
}

scenario("a feature that Spec Kit laid out is built from its own tasks", (sandbox) => {
  const repo = project(sandbox);
  tool(
    repo,
    installed("venv/bin/specify"),
    "init --here --force --integration claude --script sh --ignore-agent-tools",
  );
  const folder = dirname(script(repo, "create-new-feature.sh --json", "Lend books").SPEC_FILE);
  script(repo, "setup-plan.sh --json");
  const own = new Place(sandbox, folder);
  own.write({ "tasks.md": fs.readFileSync(script(repo, "setup-tasks.sh --json").TASKS_TEMPLATE, "utf8") });
  for (const file of ["spec.md", "plan.md", "tasks.md"]) own.write({ [file]: filled(own.read(file)) });
  repo.commit();

  const feature = repo.fmg("import", folder);
  assert.deepEqual([feature.format, feature.criteria.length, repo.fmg("spec checklist").verdict], [
    "speckit",
    4,
    "pass",
  ]);
  const covered = repo.read(`.sdd/specs/${feature.id}/tasks.md`).match(/(?<=^- Criteria: ).*/gm);
  assert.deepEqual(covered, ["none", "none", "AC-001, AC-002", "AC-003", "AC-004", "none"]);
  const tasks = build(repo, feature);
  assert.deepEqual([tasks.length, tasks[0].split(" ")[0], tasks[5].split(" ")[0]], [6, "Setup", "Polish"]);
  exportToOpenSpec(repo, feature, tasks);

  fs.rmSync(folder, { recursive: true });
  repo.fmg(`export ${feature.id} --format speckit`);
  const found = script(repo, "check-prerequisites.sh --json --require-tasks --include-tasks");
  assert.deepEqual([found.FEATURE_DIR, found.AVAILABLE_DOCS], [folder, ["tasks.md"]]);
});

/** Starts a change with OpenSpec, and fills in the templates that it gives. */
function proposeFines(repo) {
  openspec(repo, "init --tools none .");
  openspec(repo, "new change add-fines");
  const files = { proposal: "proposal.md", specs: "specs/fines/spec.md", design: "design.md", tasks: "tasks.md" };
  const words = {
    "requirement text": "The library SHALL fine a late return.",
    "requirement name": "Fines",
    "scenario name": "Late",
    "condition": "a book is a day late",
    "expected outcome": "1 is owed",
  };
  const fill = (_, blank) => words[blank] ?? "Books come back late, and other readers have to wait for them";
  for (const [artifact, file] of Object.entries(files)) {
    const { template } = JSON.parse(openspec(repo, `instructions ${artifact} --change add-fines --json`));
    const text = template.replace(/<!-- ([^]*?) -->/g, fill).replace(/`<[a-z-]+>`/g, "`fines`");
    repo.write({ [`openspec/changes/add-fines/${file}`]: text });
  }
  openspec(repo, "validate add-fines --strict --no-interactive");
}

const FINES = [{ id: "AC-001", text: "Late: when a book is a day late, then 1 is owed" }];

scenario("a change that OpenSpec laid out is built from its own tasks", (sandbox) => {
  const repo = project(sandbox);
  proposeFines(repo);
  repo.commit();
  const feature = repo.fmg("import openspec/changes/add-fines"), tasks = build(repo, feature);
  assert.deepEqual([feature.format, feature.criteria, tasks.length], ["openspec", FINES, 2]);
  exportToOpenSpec(repo, feature, tasks);
});

scenario("a capability that OpenSpec has archived is built", (sandbox) => {
  const repo = project(sandbox);
  proposeFines(repo);
  openspec(repo, "archive add-fines --yes");
  repo.commit();
  const feature = repo.fmg("import openspec/specs/fines");
  assert.deepEqual([feature.format, feature.criteria], ["openspec", FINES]);
  exportToOpenSpec(repo, feature, build(repo, feature));
});

scenario("each scaffold of an MCP server passes its test, and answers the official client", (sandbox) => {
  const repo = sandbox.repo({ "a/spec.md": '# A\n\n- AC-001: It says "${hi}" in `a\\b`.\n- CA-2-1: Se guarda.\n' });
  fs.symlinkSync(installed("node_modules"), join(repo.path, "node_modules"));
  function ask(name, flags, call) {
    const server = new Place(sandbox, repo.fmg(`new mcp ${name} ${flags}`).folder);
    assert.match(tool(server, "node", "--test --test-reporter=tap"), /# pass 1\n/);
    const client = `import { Client } from "@modelcontextprotocol/client";
      import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
      const client = new Client({ name: "test", version: "1" });
      await client.connect(new StdioClientTransport({ command: process.execPath, args: ["server.js"] }));
      console.log(JSON.stringify({ ...await client.listTools(), ...await client.callTool(${JSON.stringify(call)}) }));
      await client.close();`;
    const { tools, content, isError = false } = JSON.parse(tool(server, "node", "--input-type=module -e", client));
    return [tools.map(({ name, description }) => `${name}: ${description}`), isError, content[0].text];
  }
  assert.deepEqual(ask("words", "", { name: "count_words", arguments: { text: "a b c" } }), [
    ["count_words: Count the words of a text."],
    false,
    '{"words":3}',
  ]);
  assert.deepEqual(ask("notes", "--feature a", { name: "ca_2_1", arguments: {} }), [
    ['ac_001: It says "${hi}" in `a\\b`.', "ca_2_1: Se guarda."],
    true,
    "CA-2-1 is not implemented yet.",
  ]);
});
