import { join } from "node:path";
import { type Check, requiredChecks } from "../../coordination/check_registry.ts";
import { runCheck } from "../../coordination/run_check.ts";
import { type CheckRun, validateChangeset } from "../../coordination/validate_changeset.ts";
import type { Workspace } from "../../coordination/workspace.ts";
import { gitText } from "../../git/run_git.ts";
import { fs } from "../../platform/fs.ts";
import { memo } from "../../symbols/memo.ts";
import type { Criterion } from "../artifacts/spec.ts";
import type { Checkout } from "../checkouts.ts";
import { describeFailure } from "../describe_failure.ts";
import { addedTestLines, spellingsOf, type TestLine } from "./added_tests.ts";

/** A run of fmg's own that shows a criterion to hold. */
export interface Evidence {
  /** The criterion's own command passed; a check's output names its test; or a check fails once that test is broken. */
  proof: "command" | "output" | "broken test";
  command: string[];
  /** The run's id in the ledger. */
  run: string;
  /** "file:line". */
  test?: string;
}

/** A criterion, and what shows it to hold or why nothing does. */
export interface Finding extends Pick<Criterion, "id" | "text"> {
  status: "verified" | "unverified";
  evidence: Evidence | null;
  problem?: string;
}

/** Not a program in any language, and a failure in a shell. */
const BROKEN = "exit 1\n)]} \"'fmg broke this file to see whether the checks run it\n";

const SKIPPED = /#\s*(skip|todo)\b|\.\.\. (skipped|ignored|expected failure)\b|\b(SKIP(PED)?|XFAIL)\b|^\s*[○↓﹣✎]/;

/** The finding for a criterion that nothing shows to hold. */
export function unverified({ id, text }: Criterion, problem: string): Finding {
  return { id, text, status: "unverified", evidence: null, problem };
}

/** Ties criteria to the checks that have just passed in a checkout. */
export class EvidenceFinder {
  readonly #noticed = new Map<string, Promise<CheckRun | undefined>>();
  #added?: Promise<TestLine[]>;
  #earlier?: Promise<string>;

  constructor(
    readonly workspace: Workspace,
    readonly checkout: Checkout,
    readonly base: string,
    readonly changesetId: string,
    readonly runs: CheckRun[],
  ) {}

  async judge({ id, text, command }: Criterion): Promise<Finding> {
    const found = command ? await this.#byCommand(command) : await this.#byTest(id);
    return typeof found === "string"
      ? unverified({ id, text }, found)
      : { id, text, status: "verified", evidence: found };
  }

  async #byCommand(command: string[]): Promise<Evidence | string> {
    const run = await validateChangeset(this.workspace, { changeset_id: this.changesetId, command });
    return run.passed ? { proof: "command", command, run: run.id } : describeFailure({ ...run, name: "Verify" });
  }

  async #byTest(id: string): Promise<Evidence | string> {
    this.#added ??= addedTestLines(this.checkout.path, this.base);
    const pattern = spellingsOf(id), tests = (await this.#added).filter(({ text }) => pattern.test(text));
    if (tests.length === 0) return `No new test has ${id} in its name.`;
    const mentions = this.runs.flatMap((run) =>
      `${run.stdout}\n${run.stderr}`.split("\n").filter((line) => pattern.test(line)).map((line) => ({ run, line }))
    );
    const live = tests.filter(({ skipped }) => !skipped);
    if (live.length === 0 || mentions.some(({ line }) => SKIPPED.test(line))) return `A test of ${id} is skipped.`;
    const evidence = (proof: Evidence["proof"], run: CheckRun, { file, line }: TestLine) => (
      { proof, command: run.command, run: run.id, test: `${file}:${line}` }
    );
    // An earlier feature's test may have the same id, and then the output does not say whose it names.
    if (mentions[0] && !pattern.test(await (this.#earlier ??= this.#earlierIds()))) {
      return evidence("output", mentions[0].run, live[0]!);
    }
    for (const test of live) {
      const run = await memo(this.#noticed, test.file, () => this.#checkThatNotices(test.file));
      if (run) return evidence("broken test", run, test);
    }
    return `No check runs ${live[0]!.file}, which has the test of ${id}.`;
  }

  #earlierIds(): Promise<string> {
    const search = ["grep", "-hiIoE", ".?(ac|ca)[-_ ]?[0-9]+([-_][0-9]+)?", this.base, "--", ".", ":!.sdd", ":!*lock*"];
    return gitText(this.checkout.path, search, { allowExit: [1], env: { GIT_LITERAL_PATHSPECS: "0" } });
  }

  /** The check that fails while `file` is broken, which shows that it reads the file. Linters would too, so they are not asked. */
  async #checkThatNotices(file: string): Promise<CheckRun | undefined> {
    const { checkout, workspace } = this, path = join(checkout.path, file);
    const isStatic = ({ name }: Check) => /^(lint|format|fmt|type-?check|build|install|setup)\b/.test(name!);
    try {
      fs.writeFileSync(path, BROKEN);
      for (const [index, check] of requiredChecks(this.workspace).entries()) {
        if (isStatic(check)) continue;
        const { exit_code } = await runCheck(workspace, check, checkout.path);
        workspace.signal?.throwIfAborted();
        if (exit_code) return this.runs[index];
      }
    } finally {
      await checkout.reset("HEAD");
    }
  }
}
