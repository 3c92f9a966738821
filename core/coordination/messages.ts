import { newId } from "../ledger/ids.ts";
import { Records } from "../ledger/records.ts";
import { agents } from "./agents.ts";
import { displayName, type MaybeRemote } from "./origin.ts";
import type { Transaction } from "./workspace.ts";

/** A message from an agent, or one that fmg sends about what an agent did. */
export interface Message extends MaybeRemote {
  id: string;
  /** Null when the operator was the cause. */
  from_agent_id: string | null;
  to_agent_id: string;
  message: string;
  conflict_id: string | null;
  changeset_id: string | null;
  status: "UNREAD";
  created_at: string;
  /** It only says that its conflict is open, so it does not go out once that has closed. */
  lapses?: true;
  /** The other clone that a sync carries it to. */
  to_clone?: string;
}

/** A message as it goes out with a reply. */
export type Notice = Pick<Message, "id" | "from_agent_id" | "message" | "conflict_id" | "changeset_id"> & {
  from: string;
};

const NOTICES_PER_REPLY = 8, NOTICE_LENGTH = 1000;

/** Every message. */
export const messages = new Records<Message>("messages", "message", "msg");

/**
 * Puts a message in an agent's inbox, from where it also goes out with that agent's next reply. Of those to another
 * clone's agent, only an agent's `ownWords` are kept: that clone writes its own notices from what it sees.
 */
export function post(
  tx: Transaction,
  { from, to, text, conflictId, changesetId, ownWords, lapses }: {
    from: string | null;
    to: string;
    text: string;
    conflictId?: string;
    changesetId?: string;
    ownWords?: boolean;
    lapses?: boolean;
  },
): Message {
  const to_clone = agents.find(tx.db, to)?.origin?.id;
  const message: Message = {
    id: newId("msg"),
    from_agent_id: from,
    to_agent_id: to,
    message: text,
    conflict_id: conflictId ?? null,
    changeset_id: changesetId ?? null,
    status: "UNREAD",
    created_at: tx.now,
    ...lapses && { lapses },
    ...to_clone && { to_clone },
  };
  return to_clone && !ownWords ? message : messages.insert(tx.db, message);
}

/** The newest `limit` messages to an agent, oldest first. */
export function inboxOf({ db }: Transaction, agentId: string, limit = -1): Message[] {
  return messages.select(db, "WHERE recipient = ? ORDER BY seq DESC LIMIT ?", agentId, limit).reverse();
}

/** Takes the oldest messages that have not yet gone out with a reply. The rest follow with later replies. */
export function takeNotices({ db }: Transaction, agentId: string): Notice[] {
  const waiting = db.rows<[seq: number, body: string]>(
    "SELECT seq, body FROM messages WHERE recipient = ? AND delivered = 0 ORDER BY seq LIMIT ?",
    agentId,
    NOTICES_PER_REPLY,
  );
  return waiting.flatMap(([seq, body]) => {
    db.run("UPDATE messages SET delivered = 1 WHERE seq = ?", seq);
    const { id, from_agent_id, message, conflict_id, changeset_id, lapses }: Message = JSON.parse(body);
    if (lapses && db.value("SELECT open FROM conflicts WHERE id = ?", conflict_id) === 0) return [];
    // Another clone's agent is forgotten with its work.
    const sender = from_agent_id && (agents.find(db, from_agent_id) ?? { name: "an agent of another clone" });
    return {
      id,
      from: sender ? displayName(sender) : "the operator",
      from_agent_id,
      message: message.length > NOTICE_LENGTH ? `${message.slice(0, NOTICE_LENGTH)}… (more in your inbox)` : message,
      conflict_id,
      changeset_id,
    };
  });
}
