import { oneLine } from "../../pipeline/artifacts/markdown.ts";
import { spaced } from "../words.ts";

/** What a change means to users, from the most to the least. */
export const CHANGE_KINDS = ["breaking", "added", "fixed", "changed", "internal"] as const;

/** One of {@link CHANGE_KINDS}. */
export type ChangeKind = typeof CHANGE_KINDS[number];

const CONVENTIONAL = /^(feat|fix|perf|revert|docs|test|chore|ci|build|style|refactor)(?:\(([^()]*)\))?(!?):\s+(.+)$/i;
const TYPES: Record<string, ChangeKind> = { feat: "added", fix: "fixed", perf: "changed", revert: "fixed" };
const VERBS: [RegExp, ChangeKind][] = [
  [/^ (fix(e[sd])?|bugfix|hotfix|repair|correct|revert) /, "fixed"],
  [
    /^ (se )?(corr(egir|egid[oa]s?|igen?|eccion)|(arregl|repar|solucion)(o|a[rn]?|ad[oa]s?)|revertir|revierte) /,
    "fixed",
  ],
  [/^ (add(s|ed)?|implement(s|ed)?|introduce[sd]?|support) /, "added"],
  [/^ (se )?(anad(en?|ir|id[oa]s?)|(agreg|implement)(a[rn]?|ad[oa]s?)) /, "added"],
];

/** Reads a commit's message or a work's summary: by Conventional Commits, or else by its first word, if that tells. */
export function classify(message: string): { kind: ChangeKind | undefined; text: string } {
  const subject = oneLine(message.trim().split("\n")[0]!),
    [, type, scope, bang, rest] = CONVENTIONAL.exec(subject) ?? [];
  const text = scope ? `${scope}: ${rest}` : rest ?? subject;
  if (bang || /^BREAKING[ -]CHANGES?:/m.test(message)) return { kind: "breaking", text };
  const kind = type ? TYPES[type.toLowerCase()] ?? "internal" : VERBS.find(([verb]) => verb.test(spaced(subject)))?.[1];
  return { kind, text };
}
