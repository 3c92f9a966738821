import * as v from "valibot";
import { isPlainWord } from "../../command_line.ts";
import { checkName } from "../../fields.ts";
import { InvalidArtifact, type Line, saysNone, sectionOf } from "./markdown.ts";

/** A command that an artifact names, and that must pass. */
export interface NamedCheck {
  name: string;
  command: string[];
  timeout_seconds: number;
}

const TIMEOUT_SECONDS = 900, MOST_CHECKS = 20;

/** As in "None: the registered check runs the new tests". */
const NONE_BECAUSE = /^\W*(none|ningun[oa]|no (additional|extra|new|other) checks?)\b/i;

/** A command as people type it, as a list of arguments. Anything but plain words is left to the shell. */
export function commandOf(typed: string): string[] {
  const words = typed.trim().split(/\s+/);
  const isPlain = words.every(isPlainWord) && !words[0]!.includes("=");
  return isPlain ? words : ["sh", "-c", typed.trim()];
}

/** The checks that a "Checks" section lists. */
export function readChecks(lines: Line[]): NamedCheck[] {
  const checks: NamedCheck[] = [];
  for (const { kind, text, number } of sectionOf(lines, "checks")) {
    const [, name, typed] = /^\**([^\s:*`]+)\**\s*:\**\s*`(\s*[^`\s][^`]*)`[^`]*$/.exec(text) ?? [];
    const isProse = kind !== "item" && !/^\S+: *\S/.test(text);
    const isNone = saysNone(text) || name === undefined && NONE_BECAUSE.test(text);
    if (kind !== "code" && (isProse || isNone)) continue;
    if (kind === "code" || !v.is(checkName(), name)) {
      throw new InvalidArtifact("a check is written as - name: `command`, on one line", number);
    }
    if (checks.some((check) => check.name === name.toLowerCase())) {
      throw new InvalidArtifact(`the check "${name}" is listed twice`, number);
    }
    if (checks.length === MOST_CHECKS) throw new InvalidArtifact(`there are more than ${MOST_CHECKS} checks`, number);
    checks.push({ name: name.toLowerCase(), command: commandOf(typed!), timeout_seconds: TIMEOUT_SECONDS });
  }
  return checks;
}
