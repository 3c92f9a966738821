import { matchesGlob } from "../paths.ts";
import { quoted } from "../unknown_text.ts";
import { filesOf, isListed, type RuleCheck } from "./rule_check.ts";

const alternative = "Leave it to the operator: say what you need and why.";

/** Denies the commands in `guard.denied_commands`, and changes to the files in `guard.protected_files`. */
export const projectRule: RuleCheck = (effect, surroundings) => {
  const { config } = surroundings, rule = "project-rule";
  if (effect.kind === "run") {
    const listed = config.get("guard.denied_commands").find((command) => isInstance(effect.argv, command));
    return listed ? { rule, reason: `This project's config forbids ${quoted(listed)}.`, alternative } : undefined;
  }
  if (effect.kind !== "write" && effect.kind !== "delete") return;
  const globs = config.get("guard.protected_files");
  const file = filesOf(effect, surroundings).find((path) =>
    isListed(path, globs, surroundings) ||
    effect.kind === "delete" && globs.some((glob) => `${surroundings.project}/${glob}`.startsWith(`${path}/`))
  );
  if (file) return { rule, reason: `This project's config protects ${quoted(file)}.`, alternative };
};

/** Whether the program is the listed one, and the listed words are among its arguments in the same order. */
function isInstance([name, ...args]: string[], listed: string): boolean {
  const [program = "", ...words] = listed.trim().split(/\s+/);
  if (name !== program.toLowerCase()) return false;
  let matched = 0;
  for (const arg of args) if (matched < words.length && matchesGlob(words[matched]!, arg, true)) matched++;
  return matched === words.length;
}
