import { join } from "node:path";
import { mainCheckout } from "../../config/locations.ts";
import { formatScope } from "../../conflicts/scope.ts";
import type { Agent } from "../../coordination/agents.ts";
import { displayName } from "../../coordination/origin.ts";
import type { Transaction } from "../../coordination/workspace.ts";
import { findRepository } from "../../git/repository.ts";
import { shortId } from "../../ledger/ids.ts";
import { fs } from "../../platform/fs.ts";
import { statusOf } from "../../scan/remembered_status.ts";
import type { ScanReport } from "../../scan/scan_report.ts";
import type { HookEvent } from "./hook_event.ts";
import { quote, weigh } from "./notice_text.ts";
import { activeAgents, findSession, liveIntentOf } from "./sessions.ts";

/** A worktree that has work of its own, with the files that are uncommitted there. */
export interface BusyWorktree {
  name: string;
  worktree: string;
  files: string[];
}

/** The rest of the first answer is left for clashes. */
const ROOM = 1000;

/** The worktrees with work in them, as the scan that was just made saw them. */
export function busyWorktrees({ sides, target }: ScanReport): Promise<BusyWorktree[]> {
  const busy = sides.filter((side) => side.worktree && (side.uncommitted || side.commit !== target?.commit));
  return Promise.all(busy.map(async ({ name, worktree, commit }) => {
    const { dirty } = await statusOf(findRepository(worktree!)!, commit);
    return { name, worktree: worktree!, files: dirty.map(({ path }) => path) };
  }));
}

/** What a new session is told: who it is, and who else is changing what. */
export function writeBrief(tx: Transaction, self: Agent, busy: BusyWorktree[], event: HookEvent): string {
  const others = activeAgents(tx).filter(({ id }) => id !== self.id).sort((one, other) =>
    Number(!!one.origin) - Number(!!other.origin)
  );
  const unattended = busy.filter(({ worktree, files }) =>
    files.length > 0 && ![self, ...others].some((agent) => agent.worktree === worktree)
  );
  const lines = [
    ...others.flatMap((agent) => describe(tx, agent, busy.find(({ worktree }) => worktree === agent.worktree))),
    ...unattended.map(({ name, files }) => `- On ${quote(name, 80)}, uncommitted: ${quote(files.join(", "), 160)}`),
  ];
  let brief = `You are agent ${shortId(self.id)}. Before you edit, declare your plan with fmg's begin_work tool. ` +
    `You will be told if your edits clash with other work. ${skillPointer(tx, event)}${
      lines.length ? "At work now:" : "Nobody else is at work."
    }`;
  for (const [index, line] of lines.entries()) {
    if (weigh(brief + line) > ROOM) return `${brief}\n- ${lines.length - index} more: "fmg status" lists them.`;
    brief += `\n${line}`;
  }
  return brief;
}

/** Clients look for skills where they are started, and setup installs this one in the main checkout alone. */
function skillPointer({ workspace: { repository } }: Transaction, { client, cwd }: HookEvent): string {
  const file = join(client.skills, "fmg/SKILL.md"), installed = join(mainCheckout(repository!), file);
  return fs.existsSync(installed) && !fs.existsSync(join(cwd, file)) ? `The fmg skill is ${installed}. ` : "";
}

function describe(tx: Transaction, agent: Agent, place: BusyWorktree | undefined): string[] {
  const intent = liveIntentOf(tx, agent);
  const files = place ? findSession(tx, agent.id)?.changed.toReversed() ?? place.files : [];
  const scopes = intent?.scopes.map((scope) => `${formatScope(scope)}=${scope.operation}`).join(", ");
  const doings = [
    intent && `plans ${quote(intent.summary, 140)}${scopes ? ` on ${quote(scopes, 160)}` : ""}`,
    files.length > 0 && `has changed ${quote(files.join(", "), 160)}`,
  ].filter(Boolean);
  const who = `${quote(displayName(agent), 60)} (agent ${shortId(agent.id)}${
    place ? `, on ${quote(place.name, 60)}` : ""
  })`;
  return doings.length > 0 ? [`- ${who} ${doings.join(" and ")}`] : [];
}
