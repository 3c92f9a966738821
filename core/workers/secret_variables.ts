import type { Config } from "../config/config.ts";
import { findToken } from "../guard/credentials.ts";
import { fs } from "../platform/fs.ts";
import { childEnvironment } from "../platform/spawn.ts";

const SECRET_NAMES = [
  /(TOKEN|SECRETS?|PASS(WORD|WD|PHRASE)|CREDENTIALS?|(API|ACCESS|PRIVATE)_?KEY|WEBHOOK)(_|$)/i,
  /(^|_)(PASS|PAT|DSN)(_|$)/i,
  /_(KEY|PWD|AUTH|COOKIE)$/i,
];

/** Values that hold a secret under any name: an address, a connection string or a header. The group is the secret. */
const SECRET_PARTS = [
  /:\/\/[^\s/@:]*:([^\s/@]+)@/,
  /\b(?:password|pwd|accountkey|token)=([^\s;&]+)/i,
  /\b(?:bearer|authorization[:=] ?(?:basic|token)) (\S+)/i,
];

/** The variables of the environment that look secret, each with the secret that it holds. */
export function secretVariables(): Map<string, string> {
  const secrets = new Map<string, string>();
  for (const [name, given = ""] of Object.entries(childEnvironment())) {
    const value = given.trim(), part = SECRET_PARTS.map((pattern) => pattern.exec(value)?.[1]).find(Boolean);
    const isNamed = SECRET_NAMES.some((pattern) => pattern.test(name)) && !isSetting(value);
    if (part || isNamed || findToken(value)) secrets.set(name, part ?? value);
  }
  return secrets;
}

/** A switch or a file's place is no secret, whatever it is called. A generated key may start with "/" too. */
function isSetting(value: string): boolean {
  const isPath = /^[~.]{0,2}\/.*\.\w+$/.test(value) || value.startsWith("/") && fs.existsSync(value);
  return isPath || /^(true|false|[01]|)$/i.test(value);
}

/** The secret variables that a worker's shell does not get: all but those that the operator has named. */
export function withheldVariables(config: Config): string[] {
  const names = [...secretVariables().keys()].filter((name) => !config.get("workers.pass_env").includes(name));
  // Git refuses to run if it is told of a setting whose value is missing.
  return names.some((name) => name.startsWith("GIT_CONFIG_VALUE_")) ? [...names, "GIT_CONFIG_COUNT"] : names;
}

/** The change to a child's environment that takes these variables out of it. */
export function without(names: string[]): Record<string, undefined> {
  return Object.fromEntries(names.map((name) => [name, undefined]));
}
