import { isFields } from "../clients/dialect.ts";
import { safeLine } from "./hide_keys.ts";
import { parseJson } from "./loose_json.ts";
import type { Connection } from "./provider.ts";
import { ProviderFailed } from "./worker.ts";

/** Why a call failed, and so what to do about it. */
export interface Fault {
  /** "passing" is worth another try. "overflow" needs a shorter prompt, and "filtered" another one. */
  kind: "passing" | "lasting" | "overflow" | "filtered";
  /** Safe to show and to store. */
  message: string;
  status?: number;
  /** How long the server asked to be left alone. */
  waitMs?: number;
}

/** What the SDK's errors may carry, whether they come from a response or from inside a stream. */
interface Thrown {
  message?: unknown;
  statusCode?: number;
  responseBody?: string;
  responseHeaders?: Record<string, string>;
  /** An event that did not fit the SDK's schema. */
  value?: unknown;
  data?: unknown;
  code?: unknown;
  type?: unknown;
}

/** A server that asks for a longer pause than this is not waited for. */
export const LONGEST_WAIT_MS = 120_000;

const NEEDS_THE_USER =
  /insufficient_quota|credit_balance_exhausted|enforced_spend_limit_reached|billing_error|not logged in/i;
const OVERFLOW = /context_length_exceeded|prompt is too long|maximum context length|exceed\w* [\w ]{0,20}context/i;
const FILTERED = /content_filter|content_policy_violation/;

/** Sorts anything that a call threw. Whatever has no status, such as a reset or a cut stream, is passing. */
export function classify(error: unknown, now = Date.now()): Fault {
  const thrown: Thrown = isFields(error) ? error : { message: error };
  const { statusCode, responseBody = "", responseHeaders: headers = {} } = thrown;
  const status = statusCode && statusCode >= 300 ? statusCode : undefined;
  const said = wordsIn(thrown.value) ?? wordsIn(parseJson(responseBody)) ?? String(thrown.message || responseBody);
  const message = safeLine(status ? `HTTP ${status}: ${said}` : said, 300);
  const evidence = JSON.stringify([said, responseBody, thrown.data, thrown.code, thrown.type]);

  const advice = headers["x-should-retry"],
    usuallyPasses = !status || status >= 500 || [408, 409, 429].includes(status);
  if (NEEDS_THE_USER.test(evidence)) return { kind: "lasting", message, status };
  if (status === 413 || status !== 429 && OVERFLOW.test(evidence)) return { kind: "overflow", message, status };
  if (status === 400 && FILTERED.test(evidence)) return { kind: "filtered", message, status };
  if (advice === "false" || advice !== "true" && !usuallyPasses) return { kind: "lasting", message, status };
  return { kind: "passing", message, status, waitMs: askedWait(headers, now) };
}

/** The pause before retry number `retry`, from 1: half a second doubling to 16, less up to a quarter at random. */
export function backoffMs(retry: number): number {
  return Math.min(16_000, 250 * 2 ** retry) * (1 - Math.random() / 4);
}

/** The error for a call that is given up. */
export function giveUp(
  { name, url, provider }: Connection,
  model: string,
  fault: Fault,
  tries: number,
): ProviderFailed {
  const where = `"${model}" at ${url ?? name}${tries > 1 ? ` in ${tries} tries` : ""}`;
  const advice = adviceFor(fault, provider.keyVariables?.[0] ?? "the key");
  return new ProviderFailed(`Cannot get a reply from ${where}: ${fault.message.replace(/\.$/, "")}. ${advice}.`);
}

function adviceFor({ kind, status = 0, waitMs = 0 }: Fault, keyVariable: string): string {
  if (status === 401 || status === 403) return `Check ${keyVariable}`;
  if (status === 404 || status >= 300 && status < 400) return "Check the address, and the model's name in llm.model";
  if (kind !== "passing") return "Correct that, and try again";
  if (waitMs > LONGEST_WAIT_MS) return `Try again in ${Math.ceil(waitMs / 60_000)} minutes`;
  return "Check that the server is up, and try again";
}

function askedWait(headers: Record<string, string>, now: number): number | undefined {
  const after = headers["retry-after"] ?? "";
  const readings = [parseFloat(headers["retry-after-ms"] ?? ""), Number(after || NaN) * 1000, Date.parse(after) - now];
  const wait = readings.find((reading) => !Number.isNaN(reading));
  return wait === undefined ? undefined : Math.max(0, wait);
}

/** The message of an error body, which is `{error: "…"}` or `{error: {message: "…"}}`. */
function wordsIn(body: unknown): string | undefined {
  const error = isFields(body) ? body.error : undefined, words = isFields(error) ? error.message : error;
  return typeof words === "string" ? words : undefined;
}
