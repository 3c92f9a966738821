import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { requireRepository } from "../../../core/git/repository.ts";

// The code under test starts Git from this process, and must not meet the developer's settings.
const NO_SETTINGS = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1", XDG_CONFIG_HOME: "/dev/null" };
Object.assign(process.env, NO_SETTINGS);

/** A real repository on branch main, for tests that call core directly. Use it with `using`. */
export function testRepository(...initOptions) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "fmg-test-")));
  const checkout = checkoutAt(home, join(home, "repo"));
  mkdirSync(checkout.root);
  checkout.git("init", "-q", "-b", "main", ...initOptions);
  return { ...checkout, home, [Symbol.dispose]: () => rmSync(home, { recursive: true, force: true }) };
}

/** Commands for the checkout at `root`. */
export function checkoutAt(home, root) {
  const identity = { GIT_AUTHOR_NAME: "t", GIT_COMMITTER_NAME: "t", EMAIL: "t@example.invalid" };
  const env = { PATH: process.env.PATH, HOME: home, ...NO_SETTINGS, ...identity };
  const git = (...args) => execFileSync("git", args, { cwd: root, env, encoding: "utf8", stdio: "pipe" }).trimEnd();
  const write = (files) => {
    for (const [path, text] of Object.entries(files)) {
      if (text === null) rmSync(join(root, path), { recursive: true });
      else {
        mkdirSync(dirname(join(root, path)), { recursive: true });
        writeFileSync(join(root, path), text);
      }
    }
  };
  return {
    root,
    git,
    write,
    repository: () => requireRepository(root, "test"),
    /** Writes the files (null deletes one), commits everything and gives the commit's id. */
    commit(files = {}, message = "change") {
      write(files);
      git("add", "-A");
      git("commit", "-q", "--allow-empty", "-m", message);
      return git("rev-parse", "HEAD");
    },
    /** Adds a worktree on a new branch. */
    worktree(branch, start = "main") {
      git("worktree", "add", "-q", "-b", branch, join(home, branch), start);
      return checkoutAt(home, join(home, branch));
    },
  };
}
