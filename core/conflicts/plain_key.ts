import type { Scope } from "./scope.ts";

/** A pattern, and what it is replaced by. */
type Rewrite = [RegExp, string];

const IN_ANY_KEY: Rewrite[] = [
  // A rename is often written with its new name, as in `Cart -> Basket`.
  [/\s+(?:->|=>)\s.*|\s*→.*/, ""],
  [/^([`'"])([^`'"]+)\1$/, "$2"],
];

const BY_KIND: Partial<Record<Scope["kind"], Rewrite[]>> = {
  symbol: [
    [/^(?:(?:async|class|const|def|enum|fn|func|function|interface|struct|trait|type) +)+(?=[\w(])/, ""],
    // Go's `(*Service).Cancel` and `(s *Service) Cancel`.
    [/\((?:\w+ +)?\*?(\w+)\)[. ]+(?=\w)/, "$1."],
    [/(?<=\w)(?:->|\.prototype\.)(?=\w)/g, "."],
    [/(?<=\w)\([^()]+\)$/, ""],
  ],
  file: [
    // Line numbers, as editors and GitHub write them.
    [/(?<=\.\w+)(?::\d+(?:[-:]\d+)?|#L\d+(?:-L?\d+)?)$/, ""],
    // A list of files is a glob without its braces.
    [/(?<=\.\w+,) +/g, ""],
    [/^(?:[\w/.*-]+\.\w+,)+[\w/.*-]+\.\w+$/, "{$&}"],
  ],
  env: [[/^(?:\$|process\.env\.)(?=\w+$)/, ""]],
  schema: [[/^(?:public|dbo)\.(?=\w)/i, ""]],
  component: [[/^<([\w.]+) *\/?>$/, "$1"]],
};

/** A scope's key without what people write around a name, so that it meets the name alone. */
export function plainKey({ kind, key }: Scope): string {
  return [...IN_ANY_KEY, ...BY_KIND[kind] ?? []].reduce((text, rewrite) => text.replace(...rewrite) || text, key);
}
