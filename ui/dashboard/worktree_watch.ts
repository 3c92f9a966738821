import type { Workspace } from "../../core/coordination/workspace.ts";
import { surveyWorktrees, type WorktreeSurvey } from "../../core/coordination/worktrees/survey_worktrees.ts";
import { toFmgError } from "../../core/fmg_error.ts";
import { landingBranch } from "../../core/git/landing_branch.ts";
import { runCommand } from "../../core/platform/run_command.ts";
import { selfCommand } from "../../core/platform/self_command.ts";
import type { ScanReport } from "../../core/scan/scan_report.ts";
import type { ChangeFeed } from "../change_feed.ts";

/** The worktrees as they were last looked at. */
export interface WorktreeLook {
  at: string;
  worktrees: WorktreeSurvey[];
  scan: ScanReport | null;
  /** Why there is no scan. */
  problem?: string;
}

const SCAN_SECONDS = 300, FRESH_MS = 10_000, SHORTEST_REST_MS = 1000;

/** It rests this many times as long as it worked, so that a busy fleet's dashboard takes a small share of a core. */
const REST_RATIO = 8;

/**
 * Scans the worktrees in the background, so that no page waits for it. It looks when a page is asked for and something
 * has changed, or the last look is old; with no page asked for, never.
 */
export class WorktreeWatch {
  #last: WorktreeLook | undefined;
  #changesSeen = -1;
  #isDue = false;
  #restUntil = 0;

  constructor(readonly feed: ChangeFeed) {}

  /** The last look, if there has been one. The feed announces the next. */
  current(workspace: Workspace): WorktreeLook | undefined {
    const isOld = !this.#last || Date.now() - Date.parse(this.#last.at) > FRESH_MS;
    if (workspace.repository && !this.#isDue && (isOld || this.#changesSeen !== this.feed.outsideChanges)) {
      this.#isDue = true;
      setTimeout(() => this.#look(workspace), Math.max(0, this.#restUntil - Date.now()));
    }
    return this.#last;
  }

  async #look(workspace: Workspace): Promise<void> {
    const started = Date.now();
    this.#changesSeen = this.feed.outsideChanges;
    const found = await Promise.all([survey(workspace), scanApart(workspace)]).then(
      ([worktrees, scan]) => ({ worktrees, scan }),
      (error) => ({ worktrees: this.#last?.worktrees ?? [], scan: null, problem: toFmgError(error).message }),
    );
    this.#last = { ...found, at: new Date().toISOString() };
    this.#restUntil = Date.now() + Math.max(SHORTEST_REST_MS, REST_RATIO * (Date.now() - started));
    this.#isDue = false;
    this.feed.announce();
  }
}

async function survey(workspace: Workspace): Promise<WorktreeSurvey[]> {
  const repository = workspace.repository!;
  // With no commit yet there is no branch, but still a checkout.
  const target = await landingBranch(repository, workspace.config.get("landing.branch")).catch(() => null);
  return await surveyWorktrees(workspace, repository, target);
}

/** Parsing in this process would hold up every request, and its memory would never be given back. */
async function scanApart({ cwd }: Workspace): Promise<ScanReport> {
  const chunks: Buffer[] = [], onOutput = (chunk: Buffer) => chunks.push(chunk);
  const options = { cwd, timeoutSeconds: SCAN_SECONDS, gently: true, onOutput };
  const { stderr } = await runCommand([...selfCommand(), "--json", "scan"], options);
  const reply = chunks.length > 0 ? JSON.parse(Buffer.concat(chunks).toString()) : { error: { message: stderr } };
  if (reply.ok) return reply.data;
  throw new Error(reply.error.message);
}
