import { adviceOnSpace } from "./platform/full_disk.ts";

/** The stable codes that scripts and agents branch on. */
export type ErrorCode =
  | "ALREADY_EXISTS"
  | "API_ERROR"
  | "BLOCKING_CONFLICT"
  | "BREAKER_OPEN"
  | "BUDGET_EXHAUSTED"
  | "CHECK_FAILED"
  | "CHECKOUT_BLOCKED"
  | "CORRUPT_STORE"
  | "FORBIDDEN"
  | "GIT_ERROR"
  | "GIT_UNAVAILABLE"
  | "IDENTITY_IN_USE"
  | "INTERNAL_ERROR"
  | "INVALID_INPUT"
  | "INVALID_TRANSITION"
  | "LEDGER_IN_USE"
  | "LEDGER_REPLACED"
  | "METHOD_NOT_ALLOWED"
  | "MIGRATION_REQUIRED"
  | "NOT_A_REPOSITORY"
  | "NOT_FOUND"
  | "NOT_INITIALIZED"
  | "NOT_READY"
  | "PROVIDER_ERROR"
  | "PUSH_REJECTED"
  | "REFUSED_BIND"
  | "REMOTE_UNAVAILABLE"
  | "REPOSITORY_UNREADABLE"
  | "RESOURCE_LIMIT"
  | "STALE_CHANGESET"
  | "STATE_RACE"
  | "STORE_UNWRITABLE"
  | "TARGET_DIVERGED"
  | "UNAUTHORIZED"
  | "UNSATISFIED_DEPENDENCY"
  | "UNSUPPORTED_SCHEMA"
  | "WORKER_FAILED";

/** A refusal or failure whose message names the action, quotes the value and gives the next step. */
export class FmgError extends Error {
  constructor(readonly code: ErrorCode, message: string) {
    super(message);
  }

  /** The failure as scripts get it, from the command line and over HTTP. */
  envelope() {
    return { ok: false, error: { code: this.code, message: `${this.code}: ${this.message}` } };
  }
}

/** Gives anything thrown a code, so that every interface reports it in one shape. */
export function toFmgError(thrown: unknown): FmgError {
  if (thrown instanceof FmgError) return thrown;
  if (!(thrown instanceof Error)) return new FmgError("INTERNAL_ERROR", String(thrown));
  const { code } = thrown as NodeJS.ErrnoException;
  if (code === "ENOSPC" || code === "EDQUOT" || code === "EFBIG") {
    return new FmgError("RESOURCE_LIMIT", `${thrown.message}. ${adviceOnSpace(".")}`);
  }
  const isDenied = code === "EACCES" || code === "EPERM" || code === "EROFS";
  if (isDenied) return new FmgError("STORE_UNWRITABLE", `${thrown.message}. Give this user access to it.`);
  return new FmgError("INTERNAL_ERROR", thrown.message);
}
