/** What each rule stops, by its id. */
export const GUARD_RULES = {
  "delete-outside": "Deleting folders outside the repository",
  "delete-repository": "Deleting the whole checkout, or its Git folder",
  "system-damage": "Overwriting disks or system files, and changing permissions on whole trees",
  "discard-work": "Hard resets, forced cleans, and other Git commands that drop uncommitted work wholesale",
  "protected-branch": "Force-pushing or deleting a protected branch",
  "drop-database": "Dropping or emptying a database",
  "run-download": "Running a download unread",
  "secret-file": "Reading or writing a file of secrets",
  "credential": "Writing a credential into a file",
  "read-only-role": "Writes by a role that only reads",
  "fmg-state": "Changing fmg's state or its refs",
  "operator-only": "fmg commands that are the operator's",
  "hooks": "Removing or disabling fmg's hooks",
  "project-rule": "The commands and files that the config forbids",
  "unreadable": "A command too large or too deeply nested to judge",
};

/** The id of one of the guard's rules. */
export type GuardRule = keyof typeof GUARD_RULES;

/** Why a call may not run. Both texts are whole sentences, for the agent, with credentials redacted. */
export interface Denial {
  rule: GuardRule;
  reason: string;
  /** A way to the same end that an agent may take. */
  alternative: string;
}
