import { redactSecrets } from "../guard/credentials.ts";
import { providerKeys, serverSecrets } from "../platform/spawn.ts";
import { secretVariables } from "./secret_variables.ts";

/** Anything shorter is a stand-in for a server that wants no key, and may be an ordinary word. */
const SHORTEST_KEY = 8;

/** Not a word such as "postgres", which would be blanked wherever else it stands. */
const GENERATED = /^((?=.*\d)(?=.*[a-z]).{12,}|[^\s/]{24,})$/is;

let ambient: string[] | undefined;

/** The other secrets of the environment. Checks may need them and so get them, and may print them. */
function ambientSecrets(): string[] {
  return ambient ??= [...secretVariables().values()].filter((secret) => GENERATED.test(secret));
}

/** `text` without the environment's secrets. All else stays, so that it can be a file that the model will edit. */
export function hideKeys(text: string): string {
  const keys = Object.values({ ...providerKeys(), ...serverSecrets() }).filter((key) => key.length >= SHORTEST_KEY);
  return [...keys, ...ambientSecrets()].reduce((hidden, key) => hidden.replaceAll(key, "[redacted]"), text);
}

/** A model's or a server's words as one line that is safe to show and to store. */
export function safeLine(text: string, longest: number): string {
  const line = redactSecrets(hideKeys(text).slice(0, 8 * longest)).replace(/[\s\p{Cc}]+/gu, " ").trim();
  return line.length > longest ? `${line.slice(0, longest)}…`.toWellFormed() : line;
}
