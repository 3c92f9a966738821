import { redactSecrets } from "../guard/credentials.ts";
import { providerKeys, serverSecrets } from "../platform/spawn.ts";

/** Anything shorter is a stand-in for a server that wants no key, and may be an ordinary word. */
const SHORTEST_KEY = 8;

/** `text` without any provider's key or server's secret. All else stays, so that it can be a file that the model will edit. */
export function hideKeys(text: string): string {
  const keys = Object.values({ ...providerKeys(), ...serverSecrets() }).filter((key) => key.length >= SHORTEST_KEY);
  return keys.reduce((hidden, key) => hidden.replaceAll(key, "[redacted]"), text);
}

/** A model's or a server's words as one line that is safe to show and to store. */
export function safeLine(text: string, longest: number): string {
  const line = redactSecrets(hideKeys(text).slice(0, 8 * longest)).replace(/[\s\p{Cc}]+/gu, " ").trim();
  return line.length > longest ? `${line.slice(0, longest)}…`.toWellFormed() : line;
}
