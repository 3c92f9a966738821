import { ARGUMENTS } from "../clients/forms.ts";
import type { Config } from "../config/config.ts";
import { plainName } from "../config/extension_names.ts";
import { languagePrompt } from "../pipeline/team.ts";
import { COMMANDS } from "./command_table.ts";
import { defuse } from "./defuse.ts";
import { descriptionOf, type Extension, readExtensions } from "./extensions.ts";
import { unusable } from "./front_matter.ts";
import expert from "./shared/expert.md" with { type: "text" };
import guided from "./shared/guided.md" with { type: "text" };
import limits from "./shared/limits.md" with { type: "text" };
import steps from "./shared/steps.md" with { type: "text" };

/** A command as this project has it. */
export interface TeamCommand {
  /** The same in every language, such as "specify". */
  key: string;
  /** In the project's language, such as "sdd.especificar". */
  name: string;
  description: string;
  hint?: string;
  body: string;
  origin: "built-in" | "overridden" | "custom";
  /** Its file under `.sdd/commands/`. */
  file?: Extension;
}

const PROFILES = { guided, expert };

/** How one command's text names another. */
const MENTION = /(?<![\w/.])\/(forge|sdd\.[\p{L}\d-]+)(?![\w/])/gu;

/** The key of the command that goes by a name, in either language and with or without its prefix. */
export function commandKey(given: string): string {
  const bare = (name: string) => plainName(name).replace(/^[/$]/, "").replace(/^sdd[.:-]/, ""), name = bare(given);
  return Object.keys(COMMANDS).find((key) =>
    [COMMANDS[key]!.en, COMMANDS[key]!.es].some(([known]) => bare(known) === name)
  ) ?? name;
}

/** Every command: the built-in ones, then the project's own. Those get the prefix too, and so hide none of a client's. */
export function commandsOf(config: Config): TeamCommand[] {
  const language = config.get("language");
  const files = new Map(readExtensions(config, "commands", commandKey).map((file) => [file.name, file]));
  return [...new Set([...Object.keys(COMMANDS), ...files.keys()])].map((key): TeamCommand => {
    const builtIn = Object.hasOwn(COMMANDS, key) ? COMMANDS[key] : undefined, file = files.get(key);
    const [name, description, hint] = builtIn?.[language] ?? [`sdd.${key}`, ""];
    if (!file) {
      return {
        key,
        name,
        description,
        hint: hint && `[${hint}]`,
        body: withoutPadding(builtIn!.text),
        origin: "built-in",
      };
    }
    if (!file.body) throw unusable(file.path, "it has no instructions below its fields");
    // YAML reads the usual "[file]" as a list.
    const typed = file.fields["argument-hint"], ownHint = Array.isArray(typed) ? `[${typed.join(", ")}]` : typed;
    return {
      key,
      name,
      file,
      body: file.body,
      origin: builtIn ? "overridden" : "custom",
      description: !file.fields.description && description || descriptionOf(file),
      hint: typeof ownHint === "string" ? ownHint : undefined,
    };
  });
}

/** The formatter lines a table's columns up, which a model would pay for and not need. */
function withoutPadding(markdown: string): string {
  return markdown.trim().replace(/ +\|/g, " |").replace(/-{4,}/g, "---");
}

/** All that a model is told for a command. `typed` spells the other commands that it names. */
export function textOf(
  config: Config,
  { body }: TeamCommand,
  all: TeamCommand[],
  typed: (name: string) => string,
): string {
  const text = [
    body,
    !body.includes(ARGUMENTS) && `The request, which may be empty: ${ARGUMENTS}`,
    body.includes("next_step") && steps,
    "## Working with the user",
    limits,
    PROFILES[config.get("profile")],
    languagePrompt(config),
  ].flatMap((part) => part ? part.trim() : []).join("\n\n");
  return defuse(text).replace(MENTION, (mention, name: string) => {
    const key = commandKey(name), named = all.find((command) => command.key === key);
    return named ? typed(named.name) : mention;
  });
}
