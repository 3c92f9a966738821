// deno run -A --no-check tests/releases/record.ts PROGRAM
// Keeps what a release stores, with its own answers about it, in a folder named for its version. Run it once per release.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { Sandbox } from "../harness.ts";

const program = resolve(Deno.args[0]), sandbox = new Sandbox();
sandbox.env.FORGE_LLM_PROVIDER = "stub";

function fmg(place, line, ...args) {
  const { ok, data, error } = JSON.parse(place.exec(program, ["--json", ...line.split(" "), ...args]).stdout);
  assert.ok(ok, `${line}: ${error?.message}`);
  return data;
}

function begin(repo, name, scope) {
  const tree = repo.worktree(name),
    { agent, intent, conflicts } = fmg(
      tree,
      `work begin --name ${name} --scope ${scope} --summary`,
      `Trabajo de ${name}: ¿añadir?`,
    );
  return { tree, conflicts, own: `--agent ${agent.id} --intent ${intent.id}` };
}
function accept({ tree, own }, files) {
  tree.commit(files);
  const { id } = fmg(
    tree,
    `changeset publish ${own} --summary done --decision`,
    "Use PostgreSQL",
    "--decision-rationale",
    "It has ranges",
  );
  for (const verb of ["validate", "accept"]) fmg(tree, `changeset ${verb} ${id}`);
  return id;
}

try {
  const config = "pipeline:\n  jobs: 2\nchecks:\n  shared:\n    command: [test, -e, pay.py]\n";
  const repo = sandbox.repo(
    { "pay.py": "class PaymentService:\n    fee = 1\n", ".sdd/sdd.config.yaml": config },
    "shop",
  );
  for (
    const line of ["init", "trust", "checks set test -- test ! -e broken", "validation-exclusions set --path out/"]
  ) fmg(repo, line);
  const landed = accept(begin(repo, "lee", "file:landed.txt=add"), { "landed.txt": "1" });
  fmg(repo, "land");
  const accepted = accept(begin(repo, "kim", "file:accepted.txt=add"), { "accepted.txt": "1" });
  begin(repo, "ana", "symbol:PaymentService=replace");
  const [high, lesser] = begin(repo, "ben", "symbol:PaymentService=extend").conflicts;
  fmg(repo, `coordinate send --from ben --to ana --conflict ${high.id} --message Wait`);
  fmg(repo, `conflicts resolve ${lesser.id} --resolution Shared --rationale Harmless`);
  fmg(repo, `approve spec ${fmg(repo, "run", "Order history").id}`);
  fmg(repo, "resume 001");
  fmg(repo, `approve spec ${fmg(repo, "run", "Wish lists").id}`);
  // A release with memory keeps decisions and notes of its own.
  const hasMemory = repo.exec(program, ["decisions", "--help"]).stdout.includes("supersede");
  if (hasMemory) { for (const noun of ["decisions", "notes"]) fmg(repo, `${noun} add`, "Money is integer cents"); }

  const reads = [
    ...["agent list", "work query", "conflicts list", `conflicts detections ${high.id}`, "coordinate inbox ana"],
    ...[`changeset show ${landed}`, `changeset attempts ${accepted}`, "events list --limit 1000", "events audit"],
    ...[
      "checks list",
      "validation-exclusions show",
      "logs usage --last 100",
      ...hasMemory ? ["decisions list", "notes list"] : [],
    ],
  ];
  const folder = join(import.meta.dirname, repo.exec(program, ["--version"]).stdout.trim().split(" ")[1]);
  fs.cpSync(join(repo.path, ".sdd/specs"), join(folder, "specs"), { recursive: true });
  for (const name of ["checks.json", "trust.json", "validation-exclusions.json"]) {
    fs.cpSync(join(repo.path, ".git/fmg", name), join(folder, "state", name));
  }
  const answers = {
    root: repo.path,
    accepted,
    replies: Object.fromEntries(reads.map((line) => [line, fmg(repo, line)])),
  };
  fs.writeFileSync(join(folder, "answers.json.gz"), gzipSync(JSON.stringify(answers)));
  fs.writeFileSync(join(folder, "state.sqlite3.gz"), gzipSync(fs.readFileSync(repo.ledger)));
  repo.git("bundle", "create", "-q", join(folder, "shop.bundle"), "--branches", "--glob=refs/foremerge");
} finally {
  await sandbox.remove();
}
