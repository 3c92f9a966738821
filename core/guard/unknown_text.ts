// Text that only running a command would reveal is stood in for by one private-use character. It then travels through
// variables, pipes and nested scripts like any other text.

/** Some text. */
export const UNKNOWN = "\uE000";

/** A variable that nothing sets, and that is therefore probably empty. */
export const UNSET = "\uE001";

/** Text from the network. */
export const DOWNLOAD = "\uE002";

/** Git's list or patch of every changed file, or its list of every untracked one or of every stash. */
export const ALL_CHANGES = "\uE003";

/** Any of the four. */
export const ANY_UNKNOWN = /[\uE000-\uE003]/;

/** Text as a message quotes it: short, and with "…" for what is unknown. */
export function quoted(text: string): string {
  const shown = text.slice(0, 300).split(ANY_UNKNOWN).join("…");
  return JSON.stringify(text.length > 300 ? `${shown}…` : shown);
}
