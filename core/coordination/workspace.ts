import type { Database } from "../../wasm/sqlite/database.ts";
import type { Config } from "../config/config.ts";
import type { DeclaredScope, Scope } from "../conflicts/scope.ts";
import type { Repository } from "../git/repository.ts";
import { appendEvent } from "../ledger/events.ts";
import type { Ledger } from "../ledger/ledger.ts";

/** The person at the command line, or an agent over MCP. */
export type Caller = "operator" | "agent";

/** Everything that one call works with. */
export interface Workspace {
  cwd: string;
  repository: Repository | null;
  stateFolder: string;
  ledger: Ledger;
  config: Config;
  caller: Caller;
  /** Ties a declaration to the code, once the code's names have been opened. */
  resolveScope?(scope: DeclaredScope): DeclaredScope;
  /** Checks that the operator confirmed for the work at hand alone. They run before the registered ones. */
  ownChecks?: { name: string; command: string[]; timeout_seconds: number }[];
  /** More variables for the checks that are run. */
  checkEnvironment?: Record<string, string>;
  /** Puts a question to a person, if one is there to answer. */
  ask?(question: string): string;
  /** Tells a person who is waiting what a long operation is doing. */
  progress?(text: string): void;
  /** Aborted when the caller no longer waits for the answer. */
  signal?: AbortSignal;
  /** The agent that the call turned out to be made for. Its unread messages go out with the reply. */
  actor?: string;
  /** Bounds the comparing that is done on behalf of someone who is not trusted. */
  meter?: WorkMeter;
}

/** Is told of work before it is done, and throws to refuse it. */
export interface WorkMeter {
  compare(one: Scope[], other: Scope[]): void;
  store(findings: number): void;
}

/** One transaction on the ledger, in which it is one moment throughout. */
export interface Transaction {
  db: Database;
  now: string;
  workspace: Workspace;
}

/** Runs `work` in one transaction. */
export function transact<Result>(workspace: Workspace, work: (tx: Transaction) => Result): Result {
  return workspace.ledger.transaction((db) => work({ db, now: new Date().toISOString(), workspace }));
}

const ENTITY_TYPES: Record<string, string> = {
  agt: "Agent",
  int: "Intent",
  clm: "Claim",
  cfl: "Conflict",
  chg: "ChangeSet",
  val: "Result",
  msg: "CoordinationMessage",
  fea: "Feature",
  dec: "Decision",
  not: "Note",
  dep: "Deployment",
  cln: "Clone",
};

/** Logs that something happened to the entity with that id. */
export function record(
  tx: Transaction,
  type: string,
  entityId: string,
  agentId: string | null,
  payload: unknown,
): void {
  appendEvent(tx.db, {
    event_type: type,
    entity_type: ENTITY_TYPES[entityId.slice(0, 3)]!,
    entity_id: entityId,
    agent_id: agentId,
    payload,
    created_at: tx.now,
  });
}

/** The time `seconds` after the transaction's moment; before it, if negative. */
export function secondsFromNow(tx: Transaction, seconds: number): string {
  return new Date(Date.parse(tx.now) + seconds * 1000).toISOString();
}
