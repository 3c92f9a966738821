import type { Stage } from "./stage.ts";

/** Takes an idea to landed code in an empty repository, with the stub in place of a model. */
export function playPipelineDemo(stage: Stage): { provider: "stub"; stage: "done"; files: string[] } {
  const fmg = (args: string[], expected?: number) => stage.run("notes", ["fmg", ...args], expected);

  stage.narrate("This demo is offline and uses the stub, which stands in for a model and writes placeholder files.");
  stage.narrate("The tools, worktrees, gates and queue are the real ones. It starts from a repository with no commit.");
  stage.quietly(".", ["git", "init", "--quiet", "--initial-branch=main", "notes"]);
  fmg(["run", "Notes API"]);

  stage.narrate("It has stopped at the spec, and nothing can be built or landed until a person approves that.");
  fmg(["land", "001"], 1);
  fmg(["approve", "spec"]);

  stage.narrate("Each task gets a worktree and passes the gate. The second and third run at the same time.");
  fmg(["resume"]);

  stage.narrate("Each criterion is tied to a test that fmg ran on the final tree. Only now does main move.");
  fmg(["land", "001"]);
  stage.run("notes", ["git", "log", "--oneline"]);
  return { provider: "stub", stage: "done", files: stage.run("notes", ["git", "ls-files"]).trim().split("\n") };
}
