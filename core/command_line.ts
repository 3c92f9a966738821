/** Whether a shell takes `word` as it stands. */
export function isPlainWord(word: string): boolean {
  return /^[\w@%+=:,./-]+$/.test(word);
}

/** A command as it would be typed into a shell. */
export function commandLine(argv: string[]): string {
  return argv.map((word) => isPlainWord(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`).join(" ");
}
