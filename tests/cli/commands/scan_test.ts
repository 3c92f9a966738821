import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { findings, gaps, RENAME, SHOP, USE } from "../../core/scan/shop.ts";
import { eventually, Place, scenario } from "../../harness.ts";

function twoAgents(sandbox) {
  const repo = sandbox.repo(SHOP), ana = repo.worktree("ana"), ben = repo.worktree("ben");
  ana.commit(RENAME);
  ben.write(USE);
  return { repo, ana, ben };
}

scenario("scan shows both sides of a break in untracked work, and changes nothing", (sandbox) => {
  const { repo, ben } = twoAgents(sandbox);
  ben.write({ "README.md": "more\n" });
  const files = () =>
    fs.readdirSync(sandbox.path, { recursive: true }).filter((path) => !/^bin|\.git\/fmg/.test(path)).sort()
      .map((
        path,
      ) => [path, fs.statSync(join(sandbox.path, path)).isFile() && fs.readFileSync(join(sandbox.path, path))]);
  const before = files();
  const { code, stdout } = repo.run("scan");
  const { explanation, suggestion } = repo.fmg("scan").conflicts[0];
  assert.equal(code, 0);
  assert.equal(
    stdout,
    `HIGH  total  FM-S001
  ${explanation}
    ana  src/cart.ts:1
         | export function sum(prices: number[]): number {
    ben  src/bill.ts:1
         | import { total } from "./cart";
  Fix: ${suggestion}

Not fully checked:
  README.md: checked for textual conflicts only

1 HIGH. Scanned 3 worktrees against main (1 comparison, 2 changed source files).
`,
  );
  assert.deepEqual(files(), before);
  assert.ok(!fs.existsSync(repo.ledger));
});

scenario("--json gives conflicts in the usual shape, and --check exits 1 until the break is mended", (sandbox) => {
  const { repo, ben } = twoAgents(sandbox);
  const { data, exit } = repo.json("scan --check");
  const [{ id, status, source_intent_id, target_intent_id, scope }] = data.conflicts;
  assert.match(id, /^eph_[0-9a-f]{32}$/);
  assert.deepEqual([exit, status, source_intent_id, target_intent_id], [1, "OPEN", null, null]);
  assert.deepEqual(scope, { kind: "symbol", key: "total" });
  assert.deepEqual(data.sides.map(({ name, uncommitted }) => [name, uncommitted]), [
    ["main (uncommitted)", false],
    ["ana", false],
    ["ben", true],
  ]);
  ben.write({ "src/bill.ts": "export const due = 1;\n" });
  assert.equal(repo.run("scan --check").code, 0);
});

scenario("refs are compared in a bare clone, and one ref with the default branch", (sandbox) => {
  const { repo, ben } = twoAgents(sandbox);
  ben.commit();
  repo.git("clone", "-q", "--bare", ".", "../bare.git");
  const bare = new Place(sandbox, join(sandbox.path, "bare.git"));
  assert.deepEqual(findings(bare.fmg("scan ana ben")), ["HIGH total ana/ben -> ben"]);
  assert.deepEqual(findings(bare.fmg("scan ben")), []);
  assert.deepEqual(findings(bare.fmg("scan ben --target ana")), ["HIGH total ana/ben -> ben"]);
  assert.deepEqual(findings(bare.fmg("scan ana ana")), []);
  repo.git("merge", "-q", "ben");
  const report = repo.fmg("scan ana");
  assert.deepEqual(findings(report), ["HIGH total main/ana -> ana"]);
  assert.match(report.conflicts[0].suggestion, /^ana should merge main, then bring src\/bill.ts:1/);
});

scenario("bad input is refused with its cause, and a ref is never an option", (sandbox) => {
  const { repo } = twoAgents(sandbox);
  for (const ref of ["nope", "--output=stolen", "main..ana", "main:README.md", "^main"]) {
    assert.ok(repo.refuses("NOT_FOUND", "scan -- main", ref).includes(`"${ref}" is not a branch`));
  }
  repo.refuses("NOT_FOUND", "scan --target=--all");
  repo.refuses("NOT_FOUND", "scan --here nobody");
  repo.refuses("INVALID_INPUT", "scan --watch --check");
  assert.match(repo.run("scan --format xml").stderr, /must be text, json or sarif, not "xml"/);
  sandbox.folder("plain").refuses("NOT_A_REPOSITORY", "scan");
  assert.deepEqual(fs.readdirSync(sandbox.env.TMPDIR), []);
});

scenario("SARIF puts a result on the line to mend, with an encoded path", (sandbox) => {
  const { repo, ben } = twoAgents(sandbox);
  ben.write({ "src/bill.ts": null, "src/[é] b.ts": USE["src/bill.ts"] });
  const { version, runs: [run] } = JSON.parse(repo.run("scan --format sarif").stdout);
  const [{ level, ruleId, ruleIndex, locations, relatedLocations, message }] = run.results;
  const place = ([{ physicalLocation: { artifactLocation, region } }]) => `${artifactLocation.uri}:${region.startLine}`;
  assert.deepEqual([version, level, run.tool.driver.rules[ruleIndex].id], ["2.1.0", "error", ruleId]);
  assert.deepEqual([place(locations), place(relatedLocations)], ["src/%5B%C3%A9%5D%20b.ts:1", "src/cart.ts:1"]);
  assert.ok(message.text.includes("src/\\[é\\] b.ts"));
});

scenario("source and file names cannot control the terminal", (sandbox) => {
  const { repo, ben } = twoAgents(sandbox);
  ben.write({
    "src/bill.ts": null,
    "src/a\n\x1b[2J.ts": 'import { total } from "./cart"; // \x1b]0;x\x07\ntotal([]);\n',
  });
  const { stdout } = repo.run("scan");
  assert.ok(stdout.includes("src/a\\n\\u001b[2J.ts:1") && !stdout.includes("\x1b") && !stdout.includes("\x07"), stdout);
});

scenario("the config lowers a rule only once it is trusted", (sandbox) => {
  const { repo } = twoAgents(sandbox);
  repo.write({ ".sdd/sdd.config.yaml": "conflicts:\n  severity:\n    FM-S001: LOW\n" });
  assert.deepEqual(findings(repo.fmg("scan")), ["HIGH total ana/ben -> ben"]);
  repo.fmg("config set conflicts.severity.FM-S001 MEDIUM");
  assert.deepEqual(findings(repo.fmg("scan --check")), ["MEDIUM total ana/ben -> ben"]);
});

scenario("--watch prints when the result changes, and leaves nothing behind", async (sandbox) => {
  const { repo, ben } = twoAgents(sandbox);
  const { output, child, done } = repo.start("--json scan --watch");
  const reports = () => output.stdout.split("\n").slice(0, -1).map((line) => findings(JSON.parse(line).data));
  await eventually(() => reports().length === 1);
  ben.write({ "src/bill.ts": null });
  await eventually(() => reports().length === 2);
  assert.deepEqual(reports(), [["HIGH total ana/ben -> ben"], []]);
  process.kill(child.pid, "SIGINT");
  assert.equal((await done).code, 130);
  assert.deepEqual(fs.readdirSync(sandbox.env.TMPDIR), []);
});

scenario("agents scan and look up symbols over MCP with no ledger", async (sandbox) => {
  const { repo, ben } = twoAgents(sandbox);
  const agent = await ben.mcp(), bystander = await repo.worktree("cy").write({ "notes.txt": "x" }).mcp();
  assert.deepEqual(findings(await agent.call("scan", { here: true })), ["HIGH total ana/ben -> ben"]);
  const aside = await bystander.call("scan", { here: true });
  assert.deepEqual([findings(aside), gaps(aside)], [[], ["cy: notes.txt: unsupported language"]]);
  const { references } = await agent.call("symbols", { action: "refs", query: "total" });
  assert.deepEqual(references.map(({ file, line }) => `${file}:${line}`), ["src/bill.ts:1", "src/bill.ts:3"]);
  assert.equal((await agent.call("map", { tokens: 50 })).lines[0], "src/cart.ts");
  const ours = (await agent.client.listTools()).tools.filter(({ name }) => ["scan", "symbols", "map"].includes(name));
  assert.equal(ours.length, 3);
  assert.ok(JSON.stringify(ours).length <= 1500);
});
