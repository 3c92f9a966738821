import type { STRATEGIES } from "../config/settings.ts";
import { isAncestor } from "./commits.ts";
import { decodeRecords } from "./path_bytes.ts";
import type { Repository } from "./repository.ts";
import { gitText, runGit } from "./run_git.ts";

/** How work joins a branch's history. The resulting files are the same in all three. */
export type Strategy = typeof STRATEGIES[number];

/** Work to add to a branch. */
export interface Addition {
  commit: string;
  message: string;
  /** Commits of its history whose work the branch already holds under other ids. */
  landed: string[];
}

/** The branch with the work added; `base` is the branch as Git would have to see it to merge the work like this. */
export type Combined = { commit: string; tree: string; base: string; strategy: Strategy } | { conflicts: string[] };

/** Makes commits without a checkout, and without moving any ref. */
export class Committer {
  private constructor(
    readonly repository: Repository,
    readonly identity: Record<string, string>,
    readonly sign: boolean,
  ) {}

  /** Commits are the user's, and signed if they sign theirs; where Git knows no user, they are fmg's. */
  static async for(repository: Repository): Promise<Committer> {
    const [known, sign] = await Promise.all([
      runGit(repository.root, ["var", "GIT_COMMITTER_IDENT"], { allowExit: [128] }),
      gitText(repository.root, ["config", "--bool", "commit.gpgSign"], { allowExit: [1] }),
    ]);
    const own = { GIT_AUTHOR_NAME: "fmg", GIT_COMMITTER_NAME: "fmg", EMAIL: "fmg@localhost" };
    return new Committer(repository, known.code === 0 ? {} : own, sign === "true");
  }

  /** Adds work on top of `tip`. */
  async combine(tip: string, addition: Addition, strategy: Strategy): Promise<Combined> {
    const { commit: work, message, landed } = addition;
    // Extra parents tell Git what has landed, so that a stack on squashed work is not merged with that work twice.
    const base = landed.length > 0 ? await this.#scaffold(tip, [tip, ...landed]) : tip;
    const merged = await this.#merge(base, work);
    if ("conflicts" in merged) return merged;
    const { tree } = merged, result = (commit: string, strategy: Strategy) => ({ commit, tree, base, strategy });
    if (strategy === "merge") {
      const isAhead = landed.length === 0 && await isAncestor(this.repository, tip, work);
      return result(isAhead ? work : await this.#commit(tree, [tip, work], message), strategy);
    }
    const replayed = strategy === "rebase" && await this.#replay(tip, base, work);
    if (replayed && replayed.tree === tree) return result(replayed.commit, strategy);
    return result(await this.#commit(tree, [tip], message, (await this.#describe(work)).author), "squash");
  }

  /** Picks each commit in turn. It gives nothing if one conflicts on the way, although the work as a whole merges. */
  async #replay(tip: string, base: string, work: string): Promise<{ commit: string; tree: string } | undefined> {
    const listing = await this.#git([
      "rev-list",
      "--reverse",
      "--topo-order",
      "--no-merges",
      "--parents",
      work,
      `^${base}`,
      "--",
    ]);
    let head = { commit: tip, tree: await this.#git(["rev-parse", `${tip}^{tree}`]) };
    for (const [commit, parent] of listing.split("\n").filter(Boolean).map((line) => line.split(" "))) {
      if (!parent) return undefined;
      const picked = await this.#merge(await this.#scaffold(head.commit, [parent]), commit!);
      if ("conflicts" in picked) return undefined;
      if (picked.tree === head.tree) continue;
      const { author, message } = await this.#describe(commit!);
      head = {
        ...picked,
        commit: parent === head.commit ? commit! : await this.#commit(picked.tree, [head.commit], message, author),
      };
    }
    return head;
  }

  async #merge(ours: string, theirs: string): Promise<{ tree: string } | { conflicts: string[] }> {
    const args = ["merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ours, theirs];
    const { code, stdout } = await runGit(this.repository.root, args, { allowExit: [1] });
    const [tree, ...conflicts] = decodeRecords(stdout);
    return code === 0 ? { tree: tree! } : { conflicts: conflicts.filter(Boolean) };
  }

  /** A throwaway commit with `commit`'s files and other parents, which chooses the base of a merge. */
  #scaffold(commit: string, parents: string[]): Promise<string> {
    return this.#git([
      "commit-tree",
      `${commit}^{tree}`,
      ...parents.flatMap((parent) => ["-p", parent]),
      "-m",
      "scaffold",
    ]);
  }

  #commit(tree: string, parents: string[], message: string, author: Record<string, string> = {}): Promise<string> {
    const args = ["commit-tree", ...this.sign ? ["-S"] : [], tree, ...parents.flatMap((parent) => ["-p", parent])];
    return gitText(this.repository.root, args, {
      input: `${message.replaceAll("\0", "").trimEnd()}\n`,
      env: { ...this.identity, ...author },
    });
  }

  async #describe(commit: string): Promise<{ author: Record<string, string>; message: string }> {
    const format = ["--no-commit-header", "--encoding=UTF-8", "--date=raw", "--format=%an%x00%ae%x00%ad%x00%B"];
    const [name, email, date, message] = (await this.#git(["rev-list", "-1", ...format, commit, "--"])).split("\0");
    return {
      author: { GIT_AUTHOR_NAME: name || "unknown", GIT_AUTHOR_EMAIL: email!, GIT_AUTHOR_DATE: `@${date}` },
      message: message!,
    };
  }

  #git(args: string[]): Promise<string> {
    return gitText(this.repository.root, args, { env: this.identity });
  }
}
