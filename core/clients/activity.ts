import { join } from "node:path";
import { redactSecrets } from "../guard/credentials.ts";
import { fs } from "../platform/fs.ts";

/** One thing that an agent's hooks saw. */
export interface Activity {
  at: string;
  /** Null if the event named no session. */
  agent_id: string | null;
  client: string;
  worktree: string;
  /** A tool call that passed the guard, one that it denied, or a file that changed. */
  kind: "call" | "denied" | "change";
  /** The client's name for the tool. */
  tool: string | null;
  /** The command, or the paths. Never what was written or read. */
  subject: string;
  /** The guard's rule, or for a change "add", "modify" or "remove". */
  detail?: string;
  call_id?: string;
}

const SPOOL = "spool.jsonl";
const SEGMENT_BYTES = 2 << 20, KEPT_SEGMENTS = 7, SUBJECT_LENGTH = 1000;

/** Redacting reads further than is kept, so that the cut cannot leave half a credential. */
const REDACTED_LENGTH = 8 * SUBJECT_LENGTH;

/** Appends to the spool in one write, with no lock. A log that cannot be written must not stop the work. */
export function recordActivity(stateFolder: string, entries: Activity[]): void {
  const folder = join(stateFolder, "activity"), { O_WRONLY, O_APPEND, O_CREAT, O_NOFOLLOW } = fs.constants;
  const lines = entries.map((entry) => {
    const subject = redactSecrets(entry.subject.slice(0, REDACTED_LENGTH));
    const isCut = subject.length > SUBJECT_LENGTH || entry.subject.length > REDACTED_LENGTH;
    return JSON.stringify({ ...entry, subject: isCut ? `${subject.slice(0, SUBJECT_LENGTH)}…` : subject });
  });
  try {
    if (!fs.existsSync(folder)) fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    const fd = fs.openSync(join(folder, SPOOL), O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW, 0o600);
    // The first newline ends any line that a crash or a full disk tore.
    fs.writeSync(fd, `\n${lines.join("\n")}\n`);
    const { size } = fs.fstatSync(fd);
    fs.closeSync(fd);
    if (size > SEGMENT_BYTES) rotate(folder);
  } catch {
    // Also reached by the slower of two processes that rotate at once.
  }
}

/** The newest `limit` entries that `wanted` picks, oldest first. Older segments are read only if they are needed. */
export function readActivity(stateFolder: string, limit: number, wanted: (entry: Activity) => boolean): Activity[] {
  const folder = join(stateFolder, "activity"), found: Activity[] = [], seen = new Set<string>();
  for (const name of fs.existsSync(folder) ? [SPOOL, ...segments(folder)] : []) {
    for (const entry of readSegment(join(folder, name)).reverse()) {
      // A client that loads two sets of hooks reports each call twice.
      const identity = entry.call_id && JSON.stringify([entry.agent_id, entry.call_id, entry.kind, entry.subject]);
      if (!wanted(entry) || identity && seen.has(identity)) continue;
      if (identity) seen.add(identity);
      if (found.push(entry) === limit) return found.reverse();
    }
  }
  return found.reverse();
}

/** Each segment has a name of its own, so that a second process that rotates at once overwrites nothing. */
function rotate(folder: string): void {
  fs.renameSync(join(folder, SPOOL), join(folder, `${Date.now()}-${process.pid}.jsonl`));
  for (const name of segments(folder).slice(KEPT_SEGMENTS)) fs.rmSync(join(folder, name), { force: true });
}

/** The newest first. */
function segments(folder: string): string[] {
  return fs.readdirSync(folder).filter((name) => /^\d+-\d+\.jsonl$/.test(name)).sort().reverse();
}

function readSegment(path: string): Activity[] {
  const lines = fs.existsSync(path) ? fs.readFileSync(path, "utf8").split("\n") : [];
  return lines.filter(Boolean).flatMap((line) => {
    try {
      const entry = JSON.parse(line);
      return [entry.at, entry.subject, entry.worktree].every((field) => typeof field === "string") ? [entry] : [];
    } catch {
      return [];
    }
  });
}
