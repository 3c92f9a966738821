import { appendFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { requireRepository } from "../../../core/git/repository.ts";

/** A real repository on branch main, for tests that call core directly. Use it with `using`. */
export function testRepository(...initOptions) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "fmg-test-")));
  const checkout = checkoutAt(home, join(home, "repo"));
  mkdirSync(checkout.root);
  checkout.git("init", "-q", "-b", "main", ...initOptions);
  // The code under test starts Git from this process, so the repository overrides the developer's own settings.
  const settings = "[core]\nautocrlf = false\nexcludesFile = none\nattributesFile = none\n";
  appendFileSync(join(checkout.root, ".git/config"), settings);
  return { ...checkout, home, [Symbol.dispose]: () => rmSync(home, { recursive: true, force: true }) };
}

/** Commands for the checkout at `root`. */
export function checkoutAt(home, root) {
  const identity = { GIT_AUTHOR_NAME: "t", GIT_COMMITTER_NAME: "t", EMAIL: "t@example.invalid" };
  const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1", ...identity };
  const run = (program, ...args) => {
    // Under Deno, the synchronous functions of node:child_process add this process's environment to `env`.
    const { success, stdout, stderr } = new Deno.Command(program, { args, cwd: root, env, clearEnv: true })
      .outputSync();
    if (!success) throw new Error(`${program} ${args.join(" ")}: ${new TextDecoder().decode(stderr)}`);
    return new TextDecoder().decode(stdout).trimEnd();
  };
  const git = (...args) => run("git", ...args);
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
    run,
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
