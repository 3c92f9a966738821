/** The kinds of thing that work can touch. */
export const SCOPE_KINDS = [
  "symbol",
  "api",
  "schema",
  "config",
  "infra",
  "test",
  "migration",
  "env",
  "file",
  "component",
  "contract",
  "domain",
] as const;

/** One thing that work touches, spelled as its author spelled it. */
export interface Scope {
  kind: typeof SCOPE_KINDS[number];
  key: string;
}
