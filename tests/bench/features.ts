// Each feature through each interface that it has, on each --repo with four worktrees at work. With --ctags PROGRAM the
// first index is timed beside that.
import fs from "node:fs";
import { join } from "node:path";
import { FMG } from "../harness.ts";
import { interfacesOf, mapValues, timeFeatures } from "./interfaces.ts";
import { median, medians, peakOf, printTable, runProcess, serverPeak, timed } from "./measure.ts";
import { cloneProject, edit, settle, SOURCES, worktreesAtWork } from "./real_project.ts";

const ROUNDS = 5;
const CTAGS_LANGUAGES = "TypeScript,JavaScript,Python,Go,Rust,Java,C";

/** By feature: its command, its MCP tool with the input, and its route, which is posted to with that same input. */
function lookUps({ symbol, file }) {
  const symbols = (action, query) => [
    ["symbols", action, query],
    ["symbols", { action, query }],
    `GET /v1/symbols?${new URLSearchParams({ action, query })}`,
  ];
  const scope = `symbol:${symbol}=replace`, text = "Keep sessions in Redis";
  return {
    "Status": ["status", ["status"], "GET /v1/status"],
    "Check a plan": [
      `conflicts check --intent Rework --scope ${scope}`,
      ["check_conflicts", { intent: "Rework", scopes: [scope] }],
      "POST /v1/conflicts/check",
    ],
    "Rescan the worktrees": ["scan", ["scan"], "GET /v1/scan"],
    "Find a symbol": symbols("find", symbol),
    "Its uses": symbols("refs", symbol),
    "Its impact": symbols("impact", symbol),
    "Outline a file": symbols("outline", file),
    "Map, unchanged": ["map", ["map"], "GET /v1/map"],
    "Add a decision": [`decisions add ${text}`, ["add_decision", { text }], "POST /v1/decisions"],
    "Search decisions": [
      "decisions search redis",
      ["search_decisions", { query: "redis" }],
      "GET /v1/decisions/search?query=redis",
    ],
    "List notes": ["notes list", null, "GET /v1/notes"],
    "List worktrees": ["worktree list", null, "GET /v1/worktrees"],
    "Audit the log": ["events audit", null, "GET /v1/audit/event-chain"],
    "Export the graph": ["graph", null, "GET /v1/graph"],
    "List the team": ["team list", null, "GET /v1/team"],
    "Doctor": ["doctor"],
    "Propose a release": ["release --since HEAD~50", null],
    "Deploy, by a command that does nothing": ["deploy --yes"],
  };
}

/** The same for the steps of one piece of work. Each gets the replies to the steps before it. */
function steps({ agent_id, scope }) {
  const onChangeset = (command, tool) => ({ Publish: { id } }) => [
    `changeset ${command} ${id}`,
    [tool, { changeset_id: id }],
    `POST /v1/changesets/${id}/${command}`,
    {},
  ];
  return {
    "Begin work": () => [
      `work begin --agent ${agent_id} --summary Extend --scope ${scope}`,
      ["begin_work", { agent_id, summary: "Extend", scopes: [scope] }],
      "POST /v1/work/begin",
    ],
    "Publish": ({ "Begin work": { intent } }) => [
      `changeset publish --agent ${agent_id} --intent ${intent.id} --summary Work`,
      ["publish_changeset", { agent_id, intent_id: intent.id, summary: "Work" }],
      "POST /v1/changesets",
    ],
    "Validate": onChangeset("validate", "run_verification"),
    "Accept": onChangeset("accept", "accept_changeset"),
    "Land": () => ["land", ["land"], "POST /v1/land"],
  };
}

function symbolIn(repo, file) {
  const { symbols } = repo.fmg("symbols outline", file);
  return (symbols.find(({ kind }) => /class|function/.test(kind)) ?? symbols[0])?.name ?? "main";
}

async function benchIndex(repo, { ctags, baseline }) {
  const files = repo.git("ls-files", "--", ...SOURCES), list = join(repo.sandbox.path, "files");
  fs.writeFileSync(list, files);
  // The map needs the whole index, and a look-up only the files that have its word.
  const firstIndex = (program, run = runProcess, args = ["map"]) => {
    fs.rmSync(join(repo.path, ".git/fmg"), { recursive: true, force: true });
    return run(repo, program, args);
  };
  const symbol = symbolIn(repo, files.split("\n").at(files.split("\n").length >> 1));
  const tags = [`--languages=${CTAGS_LANGUAGES}`, "-L", list, "-f", join(repo.sandbox.path, "tags")];
  const ms = await medians(1, {
    fmg: () => firstIndex(FMG),
    find: () => firstIndex(FMG, runProcess, ["symbols", "find", symbol]),
    ctags: ctags && (() => runProcess(repo, ctags, tags)),
    baseline: baseline && (() => firstIndex(baseline)),
  }, 0);
  const sizes = files.split("\n").map((file) => fs.lstatSync(join(repo.path, file)).size);
  const megabytes = sizes.reduce((sum, size) => sum + size) / 1e6;
  return [repo.name, sizes.length, megabytes, ms.fmg, firstIndex(FMG, peakOf), ms.ctags, ms.baseline, ms.find];
}

/** Rows of a feature's name, its times by interface, and the command's peak memory. */
async function benchFeatures(repo) {
  repo.fmg("checks set test -- true");
  repo.fmg("config set landing.agents_may_land true");
  repo.fmg("config set deploy.command [true]");
  repo.commit();
  const places = worktreesAtWork(repo, 4), [own] = places;
  await settle([repo, ...places]);
  const symbol = symbolIn(repo, own.file), interfaces = await interfacesOf(repo);
  const { through, servers } = interfaces;

  const features = lookUps({ symbol, file: own.file }), rows = await timeFeatures(interfaces, features, ROUNDS);
  const editMain = () => edit({ path: repo.path, file: own.file });
  rows.push(...await timeFeatures(interfaces, { "Map, after an edit": features["Map, unchanged"] }, ROUNDS, editMain));
  repo.git("checkout", "-q", "--", own.file);

  // Each round lands one more edit of a real file, and the other three worktrees stay at work.
  own.git("reset", "-q", "--hard", "main");
  const work = steps({ agent_id: own.fmg("agent register --name ana").id, scope: `symbol:${symbol}=extend` });
  const times = mapValues(work, () => mapValues(through, () => []));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [way, toAction] of Object.entries(through)) {
      own.git("reset", "-q", "--hard", "main");
      edit(own);
      own.commit();
      const replies = {};
      for (const [name, step] of Object.entries(work)) {
        times[name][way].push(await timed(async () => replies[name] = await toAction(step(replies))()));
      }
    }
  }
  rows.push(...Object.entries(times).map(([name, byWay]) => [name, ...Object.values(byWay).map(median)]));
  const setUp = (command) => () => runProcess(repo, FMG, command.split(" "));
  const ms = await medians(ROUNDS, {
    "Set up five clients": setUp("setup all"),
    "Undo that": setUp("setup all --remove"),
  }, 0);
  return [...rows, ...Object.entries(ms), ["The server's peak MB", null, ...servers.map(serverPeak)]];
}

export async function run(sandbox, options) {
  if (options.ctags) sandbox.allow("sort");
  const indexes = [];
  for (const repo of options.repo.map((path) => cloneProject(sandbox, path))) {
    indexes.push(await benchIndex(repo, options));
    printTable([`${repo.name}, ms`, "CLI", "MCP", "HTTP", "CLI's peak MB"], await benchFeatures(repo));
  }
  printTable([
    "First index",
    "files",
    "MB of source",
    "ms",
    "peak MB",
    "ctags, ms",
    "baseline, ms",
    "first look-up, ms",
  ], indexes);
}
