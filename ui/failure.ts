import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { ErrorCode } from "../core/fmg_error.ts";

/** The statuses of failures, with their codes. Any other code is a refusal by a rule or a gate, which is 422. */
export const FAILURES: [ContentfulStatusCode, string, ErrorCode[]][] = [
  [400, "The request is malformed", ["INVALID_INPUT"]],
  [401, "The token is missing or wrong", ["UNAUTHORIZED"]],
  [403, "It is another's to do, or the Host or Origin is foreign", ["FORBIDDEN"]],
  [404, "There is no such thing", ["NOT_FOUND"]],
  [405, "The path takes another method", ["METHOD_NOT_ALLOWED"]],
  [409, "Something else got there first", ["STATE_RACE", "ALREADY_EXISTS", "CHECKOUT_BLOCKED"]],
  [413, "The input is past a limit, or the disk is full", ["RESOURCE_LIMIT"]],
  [422, "A gate refused, or the work is in another status", []],
  [500, "The ledger or the machine needs the operator", [
    ...["INTERNAL_ERROR", "CORRUPT_STORE", "UNSUPPORTED_SCHEMA", "LEDGER_REPLACED", "STORE_UNWRITABLE"] as const,
    ...["GIT_ERROR", "GIT_UNAVAILABLE", "REPOSITORY_UNREADABLE"] as const,
  ]],
  [503, "The ledger cannot be used just now", ["NOT_READY", "LEDGER_IN_USE", "NOT_INITIALIZED", "MIGRATION_REQUIRED"]],
];

/** The HTTP status of an error code. */
export function statusOf(code: ErrorCode): ContentfulStatusCode {
  return FAILURES.find(([, , codes]) => codes.includes(code))?.[0] ?? 422;
}
