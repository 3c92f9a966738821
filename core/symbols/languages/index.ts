import type { Grammar } from "../../../wasm/grammars.ts";
import type { Language } from "../language.ts";
import { c } from "./c/c.ts";
import { cpp } from "./cpp/cpp.ts";
import { csharp } from "./csharp/csharp.ts";
import { go } from "./go/go.ts";
import { java } from "./java/java.ts";
import { kotlin } from "./kotlin/kotlin.ts";
import { php } from "./php/php.ts";
import { python } from "./python/python.ts";
import { ruby } from "./ruby/ruby.ts";
import { rust } from "./rust/rust.ts";
import { typescript } from "./typescript/typescript.ts";

/** Every language whose code fmg reads. */
export const LANGUAGES: Language[] = [
  c,
  cpp,
  csharp,
  go,
  java,
  kotlin,
  php,
  python,
  ruby,
  rust,
  typescript,
];

const byExtension = new Map(
  LANGUAGES.flatMap((language) =>
    Object.entries(language.grammars).map(([extension, grammar]) => [extension, { language, grammar }] as const)
  ),
);

/** The language and grammar of a file: by its extension, unless another language claims its `source`. */
export function languageOf(path: string, source?: string): { language: Language; grammar: Grammar } | undefined {
  const claimant = typeof source === "string" && LANGUAGES.find(({ claims }) => claims?.(path, source));
  if (claimant) return { language: claimant, grammar: Object.values(claimant.grammars)[0]! };
  return byExtension.get(path.slice(path.lastIndexOf(".")));
}

/** A name that is equal for files which can use one another's definitions. */
export function languageFamilyOf(path: string): string | undefined {
  const language = languageOf(path)?.language;
  return language?.family ?? language?.name;
}

/** The language with that name. */
export function languageNamed(name: string): Language {
  return LANGUAGES.find((language) => language.name === name)!;
}
