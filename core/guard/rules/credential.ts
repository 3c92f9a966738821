import { findCredential, findToken } from "../credentials.ts";
import { quoted } from "../unknown_text.ts";
import { type RuleCheck, targetOf } from "./rule_check.ts";

/** Commands that may name a credential: to find it, to take it out, or as text that is judged where it lands. */
const MAY_NAME_ONE =
  /^(echo|printf|[ef]?grep|rg|ag|ack|g?sed|perl|apply_patch|fmg guard|git\b.{0,200}? (grep|log|filter-repo))( |$)/;

const alternative = "Read it from an environment variable that the operator sets. In examples and tests, use an " +
  'evident stand-in, such as one with "example" in it.';

/** Denies writing a credential that a file does not hold yet, and handing a service's token to a command. */
export const credential: RuleCheck = (effect, surroundings) => {
  if (effect.kind === "write" && effect.text) {
    const present = () => surroundings.disk.read(targetOf(effect, surroundings)?.base ?? "") ?? "";
    const found = findCredential(effect.text, present);
    return found && { rule: "credential", reason: `This writes ${found.kind} to ${quoted(effect.path)}.`, alternative };
  }
  if (effect.kind === "run" && !effect.wraps) {
    const line = effect.argv.join(" "), found = MAY_NAME_ONE.test(line) ? undefined : findToken(line);
    const reason = `This command holds ${found?.kind}, which would end up in settings, history or logs.`;
    return found && { rule: "credential", reason, alternative };
  }
};
