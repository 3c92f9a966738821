/** What clients replace with the user's words, which may be none. It so joins whatever stands on its two sides. */
const PLACEHOLDER_END = String.raw`\$\w+|[\]}]`;

const ATTACHMENT = new RegExp(String.raw`(?=@)(?<=^|[^\w\x60]|${PLACEHOLDER_END})@[^\s\x60@]+`, "g");
const AFTER_FENCE = new RegExp(String.raw`(?=!)(?<=\x60|${PLACEHOLDER_END})!`, "g");

/**
 * Makes a tracked file's text safe as a client's command or skill. Clients run "!`command`", "!{command}" and a "```!"
 * block, and attach "@path" and "@{path}", before the model is asked and with no hook. What is left of them is plain
 * text, which the model can act on with its tools, under the guard.
 */
export function defuse(text: string): string {
  return text
    .replace(/[^\P{Cc}\n\t]/gu, "")
    .replace(
      /(?<=^|\s)!(?:`([^`\n]+)`|\{([^{}`\n]+)\})/g,
      (_, quoted, braced) => `the output of \`${quoted ?? braced}\``,
    )
    .replace(/@(?=[{$@])/g, "@ ")
    .replace(ATTACHMENT, "`$&`")
    .replace(/!(?=[`{$])/g, "! ")
    .replace(AFTER_FENCE, " !");
}
