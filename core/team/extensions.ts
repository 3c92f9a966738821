import type { Config } from "../config/config.ts";
import { type ExtensionKind, listExtensions, plainName } from "../config/extension_names.ts";
import { readTextFile, refuseSymlink } from "../platform/files.ts";
import { defuse } from "./defuse.ts";
import { type Page, readPage, unusable } from "./front_matter.ts";

/** One of the project's own roles, commands or skills, as its file has it. */
export interface Extension extends Page {
  name: string;
  path: string;
}

/** What each may be called. It becomes part of file names, and clients allow no more. */
export const EXTENSION_NAME = /^(?=.{1,48}$)[a-z][a-z0-9]*(-[a-z0-9]+)*$/;

/** {@link EXTENSION_NAME} in words. */
export const NAME_RULE = "a name is up to 48 letters, digits and hyphens, and starts with a letter";

/** All of it goes into a model's context, so real ones are a small part of this. */
const LONGEST_BODY = 100_000, MOST_OF_A_KIND = 200;

/** Reads the project's files of one kind. `spell` gives the one spelling of a name that has several. */
export function readExtensions(config: Config, kind: ExtensionKind, spell = plainName, only?: string): Extension[] {
  const found = new Map<string, Extension>();
  for (const { name: given, path } of listExtensions(config.path, kind)) {
    const name = spell(given), twin = found.get(name);
    if (only !== undefined && name !== only) continue;
    if (!EXTENSION_NAME.test(name)) throw unusable(path, NAME_RULE);
    if (twin) throw unusable(path, `${twin.path} defines "${name}" too`);
    if (found.size === MOST_OF_A_KIND) throw unusable(path, `a project may have ${MOST_OF_A_KIND} ${kind}`);
    refuseSymlink(path);
    found.set(name, readExtension(name, path, readTextFile(path) ?? "", spell));
  }
  return [...found.values()];
}

/** Reads the text of the file at `path`, which is filed under `name`. */
export function readExtension(name: string, path: string, text: string, spell = plainName): Extension {
  const { fields: { name: stated = name, ...fields }, body } = readPage(text, path);
  if (spell(String(stated)) !== name) throw unusable(path, `it says "name: ${stated}", but is filed as "${name}"`);
  if (body.length > LONGEST_BODY) throw unusable(path, `it is longer than ${LONGEST_BODY} characters`);
  return { name, path, fields, body };
}

/** One line that says what an addition is for: its `description`, or else the start of its text. */
export function descriptionOf({ fields, body }: Page): string {
  const text = typeof fields.description === "string" && fields.description.trim() || body.split("\n\n")[0]!;
  return defuse(text.replace(/^#+ /, "").replace(/\s+/g, " ").trim().slice(0, 500).toWellFormed());
}
