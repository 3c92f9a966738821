// How long the hooks make an agent wait, beside cc-safety-net's guard and clash's check of an edit.
import assert from "node:assert/strict";
import { join } from "node:path";
import { FMG, locate } from "../harness.ts";
import { modulePath, projectFiles, workOn } from "./generated_project.ts";
import { medians, printTable, runProcess } from "./measure.ts";
import { cloneProject, edit, settle, worktreesAtWork } from "./real_project.ts";

const FILES = 5000, WORKTREES = 8, ROUNDS = 11;

/** Hands a program one of Claude Code's events, and gives its answer. The tool call is only text, and never runs. */
export function answerTo(place, [program, ...args], tool_name, tool_input, hook_event_name = "PreToolUse") {
  const input = JSON.stringify({ hook_event_name, session_id: place.path, cwd: place.path, tool_name, tool_input });
  const { code, stdout, stderr } = place.exec(program, args, { input });
  assert.deepEqual([code, stderr], [0, ""]);
  return stdout;
}

/** The command that runs cc-safety-net's guard, given its script. */
export function safetyNetCommand(script) {
  return [locate("node"), script, "hook", "--coding-cli"];
}

function hook(place, phase, tool, input) {
  const name = { "pre-tool": "PreToolUse", "post-tool": "PostToolUse", "stop": "Stop" }[phase] ?? "SessionStart";
  return answerTo(place, [place.program ?? FMG, "hook", phase, "--client", "claude", "--if-set-up"], tool, input, name);
}

/** Eight agents with five changed files each, where each uses a method that the next one renames. */
function generated(sandbox, name, program) {
  const repo = Object.assign(sandbox.repo(null, name), { name, program });
  repo.git("config", "gc.auto", "0");
  repo.commit(projectFiles(FILES));
  repo.git("gc", "-q");
  const first = (index) => 500 + (index % WORKTREES) * 500;
  const places = Array.from({ length: WORKTREES }, (_, index) => {
    const place = repo.worktree(`${name}-agent${index}`).write(workOn(first(index), first(index + 1)));
    return Object.assign(place, { file: modulePath(first(index) + 2), program });
  });
  return [repo, places];
}

async function measure(repo, places, { clash, "safety-net": safetyNet }) {
  runProcess(repo, repo.program ?? FMG, ["setup", "claude"]);
  await settle([repo, ...places]);
  for (const place of places) hook(place, "session-start");
  const [own] = places, file_path = join(own.path, own.file);
  const shell = ["Bash", { command: "git add -A && npm test -- --run | tail -20" }], read = ["Read", { file_path }];
  const write = ["Edit", { file_path, old_string: "a", new_string: "b" }];
  const guard = (call) => safetyNet && (() => answerTo(own, safetyNetCommand(safetyNet), ...call));
  return await medians(ROUNDS, {
    "`node -e 0`": () => own.exec(locate("node"), ["-e", "0"]),
    "`git status`": () => own.git("--no-optional-locks", "status", "--porcelain"),
    "pre-tool, shell": () => hook(own, "pre-tool", ...shell),
    "cc-safety-net, shell": guard(shell),
    "pre-tool, read": () => hook(own, "pre-tool", ...read),
    "cc-safety-net, read": guard(read),
    "pre-tool, edit": () => hook(own, "pre-tool", ...write),
    "cc-safety-net, edit": guard(write),
    "clash check, edit": clash && (() => answerTo(own, [clash, "check"], ...write)),
    "post-tool, read": () => hook(own, "post-tool", ...read),
    "post-tool, shell that changes nothing": () => hook(own, "post-tool", "Bash", { command: "ls" }),
    "post-tool, edit": () => (edit(own), hook(own, "post-tool", ...write)),
    "stop": () => hook(own, "stop"),
  });
}

export async function run(sandbox, options) {
  const real = options.repo.map((path) => cloneProject(sandbox, path));
  const projects = [...real.map((repo) => [repo, worktreesAtWork(repo, WORKTREES)]), generated(sandbox, "generated")];
  if (options.baseline) projects.push(generated(sandbox, "generated-baseline", options.baseline));
  const times = [];
  for (const [repo, places] of projects) times.push(await measure(repo, places, repo.program ? {} : options));
  printTable(
    [`${WORKTREES} worktrees, ms`, ...projects.map(([{ name }]) => name)],
    Object.keys(times[0]).map((action) => [action, ...times.map((ms) => ms[action])]),
  );
}
