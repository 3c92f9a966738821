// The real repositories that --repo PATH[:TSCONFIG] names. They are cloned, so the originals never change.
import assert from "node:assert/strict";
import fs from "node:fs";
import { basename, join, resolve } from "node:path";

export const SOURCES = ["*.ts", "*.tsx", "*.js", "*.py", "*.go", "*.rs", "*.java", "*.c"];

/** A clone whose only branch is `main`, with a `name`, and a `tsconfig` if it has one. */
export function cloneProject(sandbox, argument) {
  const [source, tsconfig = "tsconfig.json"] = argument.split(":"), name = basename(resolve(source));
  const repo = sandbox.folder(name), dependencies = resolve(source, "node_modules");
  repo.git("clone", "-q", "-c", "gc.auto=0", resolve(source), ".");
  repo.git("checkout", "-q", "-B", "main");
  repo.git("remote", "remove", "origin");
  if (fs.existsSync(dependencies)) fs.symlinkSync(dependencies, join(repo.path, "node_modules"));
  // The config need not be tracked, since many projects' own one works only through their build tool.
  const isChecked = fs.existsSync(resolve(source, tsconfig));
  if (isChecked) fs.copyFileSync(resolve(source, tsconfig), join(repo.path, tsconfig));
  repo.write({ ".git/info/exclude": `/node_modules\n/${tsconfig}\n` });
  return Object.assign(repo, { name, tsconfig: isChecked ? tsconfig : undefined });
}

/** The newest commits that change source files. */
export function recentCommits(repo) {
  return repo.git("rev-list", "--no-merges", "-n", "200", "HEAD", "--", ...SOURCES).split("\n");
}

/** Worktrees with real work in them: each undoes one recent commit. `file` is a source file that it changed. */
export function worktreesAtWork(repo, count) {
  const commits = recentCommits(repo);
  return Array.from({ length: count }, (_, index) => {
    const place = repo.worktree(`${repo.name}-agent${index}`);
    for (let commit; (commit = commits.shift()); place.git("reset", "-q", "--hard", "main")) {
      if (place.exec("git", ["revert", "--no-edit", commit]).code !== 0) continue;
      const [file] = place.git("diff", "--name-only", "--diff-filter=M", "main", "--", ...SOURCES).split("\n");
      if (file) return Object.assign(place, { file });
    }
    assert.fail(`${repo.name} has too few commits that can be undone`);
  });
}

let edits = 0;

/** Makes a worktree's `file` one that no cache has seen. */
export function edit(place) {
  fs.appendFileSync(join(place.path, place.file), `${place.file.endsWith(".py") ? "#" : "//"} edit ${edits++}\n`);
}

/** Until Git has refreshed an index that is as young as its files, every status reads them all. */
export async function settle(places) {
  await new Promise((resolve) => setTimeout(resolve, 1100));
  for (const place of places) place.git("status");
}
