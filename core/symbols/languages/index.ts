import type { Grammar } from "../../../wasm/grammars.ts";
import type { Language } from "../language.ts";
import { c } from "./c/c.ts";
import { go } from "./go/go.ts";
import { java } from "./java/java.ts";
import { python } from "./python/python.ts";
import { rust } from "./rust/rust.ts";
import { typescript } from "./typescript/typescript.ts";

/** Every language whose code fmg reads. */
export const LANGUAGES: Language[] = [
  c,
  go,
  java,
  python,
  rust,
  typescript,
];

const byExtension = new Map(
  LANGUAGES.flatMap((language) =>
    Object.entries(language.grammars).map(([extension, grammar]) => [extension, { language, grammar }] as const)
  ),
);

/** The language and grammar of a file, by its extension. */
export function languageOf(path: string): { language: Language; grammar: Grammar } | undefined {
  return byExtension.get(path.slice(path.lastIndexOf(".")));
}

/** The language with that name. */
export function languageNamed(name: string): Language {
  return LANGUAGES.find((language) => language.name === name)!;
}
