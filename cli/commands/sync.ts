import type { PeerChange } from "../../core/coordination/sync/receive.ts";
import type { SyncReport } from "../../core/coordination/sync/sync.ts";
import { FmgError, toFmgError } from "../../core/fmg_error.ts";
import { harmless } from "../../core/harmless.ts";
import { latestSeq } from "../../core/ledger/events.ts";
import { perform } from "../../core/operations/operation.ts";
import { listPeers, sync } from "../../core/operations/sync.ts";
import { command, type Invocation, type Typed } from "../command.ts";
import { count, flatten, type Lines, relativeTime, table } from "../layout.ts";
import { envelope, print, printError } from "../output.ts";
import { exitOnSignal } from "../scan/exit_on_signal.ts";
import { harmlessCopy, paint } from "../style.ts";
import { id } from "../views.ts";

/** A watch waits twice as long after each sync that changes nothing or fails, from the first pause up to these. */
const PAUSE_MS = { first: 2000, idle: 60_000, failing: 300_000 };

/** No waiting mends these, so they end a watch. */
const LASTING = [
  "IDENTITY_IN_USE",
  "INVALID_INPUT",
  "NOT_FOUND",
  "NOT_A_REPOSITORY",
  "FORBIDDEN",
  "MIGRATION_REQUIRED",
];

/** `fmg sync` and `fmg peers`. */
export const commands = [
  command({
    name: "sync",
    summary: "Share live work with the other clones, through a Git remote",
    examples: ["fmg sync --dry-run", "fmg sync --name laptop", "fmg sync --watch", "fmg sync --leave"],
    operation: sync,
    flags: {
      remote: ["[remote]", "The remote (default: the one of the last sync, or origin)"],
      name: ["--name <name>", "What the others call this clone from now on (default: Git's user.name)"],
      dry_run: ["--dry-run", "Only show what would be sent"],
      watch: ["--watch", "Keep syncing, less often while nothing changes"],
      leave: ["--leave", "Remove this clone's state from the remote, and forget the other clones"],
      new_identity: ["--new-identity", "This clone is a copy: give it an identity of its own"],
      keep_identity: ["--keep-identity", "This clone is the original, or was only moved"],
    },
    render: syncView,
    run({ watch, ...input }, invocation) {
      exitOnSignal();
      if (!watch) {
        return input.dry_run && !input.leave && !invocation.json
          ? showPayload(input, invocation)
          : invocation.perform(input);
      }
      if (!input.dry_run && !input.leave) return keepSyncing(input, invocation);
      throw new FmgError(
        "INVALID_INPUT",
        'Cannot sync: "--watch" never ends, so it takes no "--dry-run" or "--leave".',
      );
    },
  }),
  command({
    name: "peers",
    summary: "List the other clones, as the last sync found them",
    examples: ["fmg peers"],
    operation: listPeers,
    render: (peers) =>
      peers.length === 0 ? 'No other clone is known. "fmg sync" looks for them.' : table(
        ["CLONE", "NAME", "LAST NEWS", "LIVE", "PROBLEM"],
        peers.map((peer) => [
          id(peer.id),
          peer.name,
          peer.seen_at ? relativeTime(peer.seen_at) : "never",
          `${peer.live_intents}`,
          peer.problem ?? (peer.refused.length > 0 ? "publishes ids that are not its own" : ""),
        ]),
      ),
  }),
];

function syncView({ remote, clone, dry_run, outcome, peers, changes }: SyncReport): Lines {
  if (dry_run) return `Nothing was changed. Leaving would remove this clone's state from ${remote}.`;
  const self = `${clone.name} (${id(clone.id!)})`, others = count(peers, "other clone");
  return [
    changes.map(changeView),
    outcome === "left"
      ? `This clone has no state on ${remote} now. "fmg sync" would publish it again.`
      : outcome === "published"
      ? `Published to ${remote} as ${self}, beside ${others}.`
      : `Nothing new to publish to ${remote}. ${others}.`,
  ];
}

function changeView(peer: PeerChange): string {
  const counts = "intents" in peer && [
    peer.intents > 0 && `${count(peer.intents, "intent")} new or changed`,
    peer.withdrawn > 0 && `${peer.withdrawn} ended`,
    peer.messages > 0 && count(peer.messages, "message"),
    peer.votes > 0 && `word on ${count(peer.votes, "conflict")}`,
  ].filter(Boolean).join(", ");
  const verb = paint(peer.change === "skipped" ? "yellow" : "dim", peer.change.padEnd(7));
  return `${verb}  ${id(peer.id)}  ${peer.name}${counts ? `: ${counts}` : ""}`;
}

/** The usual escaping would alter what is shown, and a payload has no control characters. */
async function showPayload(input: Typed, { session }: Invocation): Promise<number> {
  const { remote, payload, warnings = [] } = (await perform(sync, await session.workspace(), input)).data;
  print(`${JSON.stringify(payload, null, 2)}\n`);
  for (const warning of warnings) printError(`warning: ${warning}\n`);
  printError(`Nothing was sent. A sync would send this to ${harmless(remote)}.\n`);
  return 0;
}

async function keepSyncing(first: Typed, { session, json }: Invocation): Promise<never> {
  const lastEvent = async () => (await session.workspace()).ledger.transaction(latestSeq);
  let input = first, pause = PAUSE_MS.first, shown: string | undefined;
  while (true) {
    let seen: number | undefined, outcome: SyncReport | FmgError;
    try {
      seen = await lastEvent();
      outcome = (await perform(sync, await session.workspace(), input)).data;
      input = { remote: first.remote };
    } catch (error) {
      outcome = toFmgError(error);
      if (LASTING.includes(outcome.code)) throw outcome;
    }
    const isNews = !(outcome instanceof FmgError) && (outcome.outcome === "published" || outcome.changes.length > 0);
    const gist = outcome instanceof FmgError ? outcome.code : JSON.stringify(outcome.warnings ?? []);
    if (isNews || gist !== shown) show(outcome, json, gist !== shown);
    shown = gist;
    const longest = outcome instanceof FmgError ? PAUSE_MS.failing : PAUSE_MS.idle;
    pause = isNews ? PAUSE_MS.first : Math.min(longest, 2 * pause);
    // What happens here goes out soon, unless the remote is failing.
    for (let waited = 0; waited < pause; waited += PAUSE_MS.first) {
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS.first));
      if (!(outcome instanceof FmgError) && await lastEvent().catch(() => seen) !== seen) break;
    }
  }
}

function show(outcome: SyncReport | FmgError, json: boolean, withWarnings: boolean): void {
  if (outcome instanceof FmgError) return printError(`error: ${outcome.code}: ${harmless(outcome.message)}\n`);
  if (json) return print(envelope(outcome));
  const report = harmlessCopy(outcome), time = paint("dim", new Date().toTimeString().slice(0, 8));
  const warnings = withWarnings && report.warnings?.map((warning) => `${paint("yellow", "Warning:")} ${warning}`);
  print(flatten([syncView(report), warnings]).map((line) => `${time}  ${line}\n`).join(""));
}
