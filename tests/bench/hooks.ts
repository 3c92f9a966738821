// How long the hooks make an agent wait.
import assert from "node:assert/strict";
import { join } from "node:path";
import { FMG, locate } from "../harness.ts";
import { modulePath, moduleText, projectFiles, workOn } from "./generated_project.ts";
import { medians, printTable } from "./measure.ts";

const FILES = 5000, WORKTREES = 8, ROUNDS = 21;

function hook(place, phase, tool_name, tool_input) {
  const input = JSON.stringify({ session_id: place.path, cwd: place.path, tool_name, tool_input });
  const { code, stdout, stderr } = place.exec(FMG, ["hook", phase, "--client", "claude", "--if-set-up"], { input });
  assert.deepEqual([code, stderr], [0, ""]);
  return stdout;
}

/** Eight agents with five changed files each, where each uses a method that the next one renames. */
export async function run(sandbox) {
  const repo = sandbox.repo(null), node = locate("node");
  repo.git("config", "gc.auto", "0");
  repo.commit(projectFiles(FILES));
  repo.git("gc", "-q");
  repo.fmg("setup claude");
  const first = (index) => 500 + (index % WORKTREES) * 500;
  const places = Array.from({ length: WORKTREES }, (_, index) => repo.worktree(`agent${index}`));
  for (const [index, place] of places.entries()) {
    hook(place, "session-start");
    place.write(workOn(first(index), first(index + 1)));
    hook(place, "post-tool", "Bash", { command: "edit" });
  }
  const [own] = places, edited = first(0) + 2, file_path = join(own.path, modulePath(edited));
  assert.match(hook(own, "post-tool", "Read", { file_path }), /HIGH missing_/);

  let edits = 0;
  const actions = {
    "`node -e 0`": () => own.exec(node, ["-e", "0"]),
    "`git status`": () => own.git("--no-optional-locks", "status", "--porcelain"),
    "pre-tool, shell": () => hook(own, "pre-tool", "Bash", { command: "git add -A && npm test -- --run | tail -20" }),
    "pre-tool, read": () => hook(own, "pre-tool", "Read", { file_path }),
    "pre-tool, edit": () => hook(own, "pre-tool", "Edit", { file_path, old_string: "a", new_string: "b" }),
    "post-tool, read": () => hook(own, "post-tool", "Read", { file_path }),
    "post-tool, shell that changes nothing": () => hook(own, "post-tool", "Bash", { command: "ls" }),
    "post-tool, edit": () => {
      own.write({ [modulePath(edited)]: `${moduleText(edited)}export const edit = price${edited}(${edits++});\n` });
      hook(own, "post-tool", "Edit", { file_path });
    },
    "stop": () => hook(own, "stop"),
  };
  // Until a Git command rewrites a new worktree's index, Git reads every file that is as young as the index.
  const fresh = await medians(ROUNDS, actions);
  for (const place of [repo, ...places]) place.git("status");
  const settled = await medians(ROUNDS, actions),
    cells = (times, name) => [times[name], times[name] / times["`node -e 0`"]];
  printTable(
    [`${WORKTREES} worktrees of ${FILES} files`, "ms", "x node", "ms, new worktrees", "x node"],
    Object.keys(actions).map((name) => [name, ...cells(settled, name), ...cells(fresh, name)]),
  );
}
