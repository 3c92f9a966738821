import { dirname, relative, resolve } from "node:path";
import { type Activity, recordActivity } from "../clients/activity.ts";
import { Config } from "../config/config.ts";
import type { Workspace } from "../coordination/workspace.ts";
import { type Repository, requireRepository } from "../git/repository.ts";
import { DISK } from "../guard/disk.ts";
import { judgeToolCall } from "../guard/judge_tool_call.ts";
import { isWithin } from "../guard/paths.ts";
import { type Surroundings, surroundingsOf } from "../guard/surroundings.ts";
import type { ToolCall } from "../guard/tool_call.ts";
import { fs } from "../platform/fs.ts";
import { childEnvironment } from "../platform/spawn.ts";
import { hideKeys } from "./hide_keys.ts";
import type { Tool } from "./worker.ts";

/** Who works where, with which tools. It is plain data, so that an agent client's hook can be given it. */
export interface Assignment {
  provider: string;
  worktree: string;
  role: string;
  tools: readonly Tool[];
  agentId?: string;
}

interface Refusal {
  rule: string;
  reason: string;
}

/** Judges and records the tool calls of one job, whichever worker makes them. */
export class JobGuard {
  readonly repository: Repository;
  readonly #surroundings: Surroundings;

  /** `cwd` is where the calls' relative paths start. */
  constructor(readonly workspace: Workspace, readonly assignment: Assignment, cwd = assignment.worktree) {
    const { role, tools, worktree } = assignment, { path, entries, untrusted, problems } = workspace.config;
    // A role that may not edit may not do it through the shell either, whatever it is called.
    const readOnly = { key: "guard.read_only_roles", value: [role], line: 0, needsTrust: false };
    const config = tools.includes("edit")
      ? workspace.config
      : new Config(path, [readOnly, ...entries], untrusted, problems);
    const repository = this.repository = requireRepository(worktree, "run a job");
    this.#surroundings = surroundingsOf({ cwd, repository, config, role, environment: childEnvironment() });
  }

  /** Records a call, and gives the reason if it may not run. */
  async admit(tool: string, call: ToolCall, subject = subjectOf(call)): Promise<string | undefined> {
    const refusal = await this.judge(call);
    this.record([{ kind: refusal ? "denied" : "call", tool, subject, detail: refusal?.rule }]);
    return refusal && `fmg denied this call (${refusal.rule}). ${refusal.reason}`;
  }

  /** Records a call to a tool that the role does not have, and gives the reason. */
  refuseTool(tool: string): string {
    this.record([{ kind: "denied", tool, subject: "", detail: "role-tools" }]);
    return `The role "${this.assignment.role}" has no tool "${tool}".`;
  }

  /** Why a call may not run, if it may not. */
  async judge(call: ToolCall): Promise<Refusal | undefined> {
    const { role, tools } = this.assignment, needed = call.kind === "write" ? "edit" : call.kind;
    if ((needed === "edit" || needed === "shell") && !tools.includes(needed)) {
      return { rule: "role-tools", reason: `The role "${role}" has no ${needed} tool.` };
    }
    const stray = pathsOf(call).find((path) => !this.#isInside(path));
    if (stray !== undefined) {
      return { rule: "outside-worktree", reason: `"${stray}" is not among the files of ${this.repository.root}.` };
    }
    const denial = await judgeToolCall(call, this.#surroundings);
    return denial ? { rule: denial.rule, reason: `${denial.reason} ${denial.alternative}` } : undefined;
  }

  /** Adds to the activity log. */
  record(entries: Pick<Activity, "kind" | "tool" | "subject" | "detail">[]): void {
    if (entries.length === 0) return;
    const { provider, role, agentId = role } = this.assignment, at = new Date().toISOString();
    const who = { at, agent_id: agentId, client: provider, worktree: this.repository.root };
    const hidden = entries.map((entry) => ({ ...who, ...entry, subject: hideKeys(entry.subject) }));
    recordActivity(this.workspace.stateFolder, hidden);
  }

  /** Whether a path stays in the worktree once links are followed, and out of Git's own files. */
  #isInside(given: string): boolean {
    const { root } = this.repository, { cwd } = this.#surroundings;
    // Some tools cancel ".." against a link before it, and the system does not. Both readings must stay inside.
    const readings = [resolve(cwd, given), given.split("/").reduce(step, given.startsWith("/") ? "/" : cwd)];
    return !/^~(\/|$)|\0/.test(given) &&
      readings.map(DISK.realPath).every((path) =>
        isWithin(path, root) && !/(^|\/)\.git(\/|$)/i.test(relative(root, path)) && !isDanglingLink(path)
      );
  }
}

function step(folder: string, name: string): string {
  return name === ".." ? dirname(DISK.realPath(folder)) : resolve(folder, name);
}

/** What a link to nowhere points to cannot be resolved, yet writing through it would create that file. */
function isDanglingLink(resolved: string): boolean {
  let missing = resolved;
  while (!fs.existsSync(dirname(missing))) missing = dirname(missing);
  try {
    return fs.lstatSync(missing).isSymbolicLink();
  } catch {
    return false;
  }
}

function pathsOf(call: ToolCall): string[] {
  return call.kind === "read" ? call.paths : call.kind === "write" ? call.writes.map(({ path }) => path) : [];
}

/** What a call is about, for logs: its command or its paths. */
export function subjectOf(call: ToolCall): string {
  return call.kind === "shell" ? call.command : [...new Set(pathsOf(call))].join(", ");
}
