// Runs one CLI script against fmg and Foremerge, and lists where fmg's JSON lacks or changes what Foremerge's has.
import { FMG } from "../harness.ts";
import { printTable } from "./measure.ts";

/** A word that starts with "$" is an id that an earlier line saved; "+" stands for a space. */
const SCRIPT = `
  init
  A = agent register --name ana --model m --capability ts --worktree ../ana
  B = agent register --name ben --worktree ../ben
  agent list
  I = intent publish --agent $A --task pay --summary Replace+PaymentService+with+Stripe --scope symbol:PaymentService=replace
  conflicts check --intent Add+PayPal --scope symbol:PaymentService=extend --scope api:PaymentService=add
  conflicts check --intent Rename+it --scope symbol:PaymentServiceImpl
  conflicts check --intent Replace+the+PaymentService+with+Stripe
  J = intent publish --agent $B --task pay --summary Add+PayPal --scope symbol:PaymentService=extend --metadata-json {"a":1}
  K = conflicts list
  conflicts detections $K
  conflicts check --intent-id $J
  intent show $I
  assess record --agent-id $B --intent-id $J --related-intent-id $I --verdict conflicts --rationale r --action waiting
  assess list --intent-id $J
  work start $I --agent $A
  work claim --agent $B --intent $I --scope api:x
  work claim --agent $A --intent $I --scope symbol:PaymentService=replace
  work claim --agent $A --intent $I --scope symbol:PaymentService --reason mine
  work claim --agent $B --intent $J --scope symbol:PaymentService
  work start $I --agent $A
  work adopt $I --agent $B --reason r
  coordinate send --from $A --to $B --message hello --conflict $K
  coordinate inbox $B
  status
  checks set test -- true
  checks policy
  validation-exclusions set --path out/
  C = changeset publish --agent $A --intent $I --summary s --file a.txt --reported-test make=ok --decision d --decision-rationale r
  changeset accept $C
  changeset validate $C -- true
  changeset attempts $C
  changeset accept $C
  conflicts resolve $K --agent $A --resolution r --rationale r
  changeset accept $C
  changeset commit $C --git-ref main
  changeset commit $C --git-ref ana
  changeset show $C
  work discard $J --agent $B --reason r
  work query
  work query --scope symbol:paymentservice --status committed
  intent show int_00000000000000000000000000000000
  intent publish --agent $A --task t --summary s --scope class:X=add
  events list
  events audit
  graph
  worktree create --branch new --path ../new
  ledger migrate
  ledger reset
  doctor`;

/** Fields whose wording, order of sides or value is free to differ. Only their presence is compared. */
const FREE =
  /(^|\.)(message|explanation|suggestion|policy|next|next_step|overlap|why_surfaced|version|mcp_transport|duration_ms|label|key|data|(source|target)_\w+|tests\[\]\.summary)$/;

function play(sandbox, program, name) {
  const repo = sandbox.repo(undefined, `${name}/repo`), saved = {};
  for (const agent of ["ana", "ben"]) repo.git("worktree", "add", "-q", "-b", agent, `../${agent}`);
  sandbox.folder(`${name}/ana`).commit({ "a.txt": "a" });
  return SCRIPT.trim().split("\n").map((text) => {
    const [, variable, line] = /^\s*(?:(\w) = )?(.*)$/.exec(text);
    const args = line.split(" ").map((word) => word.startsWith("$") ? saved[word[1]] : word.replaceAll("+", " "));
    const { stdout, code } = repo.exec(program, ["--json", ...args]), reply = JSON.parse(stdout);
    if (variable) saved[variable] = (reply.data.intent ?? reply.data[0] ?? reply.data).id;
    return { line, reply: { ...reply, exit: code } };
  });
}

function steady(value) {
  if (typeof value !== "string") return value;
  return value.replace(/[0-9a-f]{32,}/g, "#").replace(/^\d{4}-\d\d-\d\dT.*/, "TIME").replace(/^\/.*/, "PATH");
}

function differences(theirs, ours, path = "") {
  if (ours === undefined) return [`${path} is missing`];
  if (path !== "data" && FREE.test(path)) return [];
  if (typeof theirs !== "object" || !theirs || !ours) {
    return steady(theirs) === steady(ours)
      ? []
      : [`${path}: ${JSON.stringify(steady(theirs))} is ${JSON.stringify(steady(ours))}`];
  }
  if (!Array.isArray(theirs)) {
    return Object.keys(theirs).flatMap((key) => differences(theirs[key], ours[key], path ? `${path}.${key}` : key));
  }
  if (theirs.length !== ours.length) return [`${path} has ${ours.length} items, not ${theirs.length}`];
  // The graph's order is free; in other lists it is part of the contract.
  const ordered = (list) => /nodes|edges/.test(path) ? list.toSorted((a, b) => a.kind.localeCompare(b.kind)) : list;
  return ordered(theirs).flatMap((item, index) => differences(item, ordered(ours)[index], `${path}[]`));
}

export function run(sandbox, { foremerge }) {
  if (!foremerge) return console.log("Skipped: pass --foremerge PATH.");
  const theirs = play(sandbox, foremerge, "peer"), ours = play(sandbox, FMG, "fmg");
  const rows = theirs.map((
    { line, reply },
    index,
  ) => [line.slice(0, 40), [...new Set(differences(reply, ours[index].reply))].join("; ")]);
  const differing = rows.filter(([, found]) => found);
  console.log(`${rows.length - differing.length} of ${rows.length} replies have everything that Foremerge's have.`);
  printTable(["command", "difference"], differing);
}
