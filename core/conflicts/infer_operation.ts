import type { ScopeOperation } from "./scope.ts";

const VERBS: [ScopeOperation, RegExp][] = [
  ["replace", /^(replac(e|es|ed|ing)|rewrit(e|es|ing|ten)|swap(s|ped|ping)?|supersed(e|es|ed|ing))$/],
  ["remove", /^(remov(e|es|ed|ing)|delet(e|es|ed|ing)|drop(s|ped|ping)?|retir(e|es|ed|ing))$/],
  ["rename", /^(renam(e|es|ed|ing)|mov(e|es|ed|ing))$/],
  ["migrate", /^(migrat(e|es|ed|ing)|convert(s|ed|ing)?)$/],
  ["extend", /^(extend(s|ed|ing)?|augment(s|ed|ing)?)$/],
  ["add", /^(add(s|ed|ing)?|creat(e|es|ed|ing)|implement(s|ed|ing)?|introduc(e|es|ed|ing))$/],
];

/** Removing one of these from a thing leaves the thing standing. */
const MERE_PART =
  /^(tests?|specs?|flags?|toggles?|comments?|logs?|logging|imports?|typos?|docs?|warnings?|variables?|unused|dead)$/;
const ENDS_OBJECT = /^(and|but|by|for|from|in|inside|into|of|on|then|to|with|within|[,;:.])$/;

/** After one of these, a verb is denied, or is the name of something, as in "the delete button". */
const NO_ACTION_FOLLOWS = /^(a|an|the|for|of|when|after|before|on|without|not|t|never|fix(es)?|allow|support)$/;
const STARTS_CLAUSE = /^(and|but|by|then|also|[,;:.])$/;

/** Guesses an undeclared operation from a summary. A destructive verb wins, unless its object is a mere part. */
export function inferOperation(summary: string): ScopeOperation {
  const words = summary.toLowerCase().replace(/drag.and.drop/g, "").match(/[a-z0-9]+|[,;:.](?= )/g) ?? [];
  let additive: ScopeOperation | undefined;
  for (const [index, word] of words.entries()) {
    const operation = VERBS.find(([, forms]) => forms.test(word))?.[0];
    if (operation === "add" || operation === "extend") additive ??= operation;
    else if (operation) {
      // Within what is being added, a verb only says what that does, as in "Add bulk delete".
      const previous = words[index - 1] ?? "";
      const isAction = additive ? STARTS_CLAUSE.test(previous) : !NO_ACTION_FOLLOWS.test(previous);
      if (isAction && !aimsAtPart(words.slice(index + 1, index + 7))) return operation;
    }
  }
  return additive ?? "modify";
}

function aimsAtPart(following: string[]): boolean {
  const end = following.findIndex((word) => ENDS_OBJECT.test(word));
  if (/^(in|inside|within)$/.test(following[end] ?? "")) return true;
  return following.slice(0, end < 0 ? undefined : end).some((word) => MERE_PART.test(word));
}
