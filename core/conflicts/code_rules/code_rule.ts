import type { Reference } from "../../symbols/facts.ts";
import type { Project, SourceFile } from "../../symbols/language.ts";
import type { Resolver } from "../../symbols/resolver.ts";
import type { SideAnalysis } from "../../symbols/side_analysis.ts";
import type { SourceTree } from "../../symbols/source_tree.ts";
import type { Severity } from "../conflict.ts";
import type { Scope } from "../scope.ts";

/** A reference in one version of the project. */
export interface Site {
  resolver: Resolver;
  file: SourceFile;
  reference: Reference;
}

/** A reference that the side `user` wrote, on that side and in the merge with `other`. */
export interface NewUse {
  own: Site;
  merged: Site;
  user: SideAnalysis;
  other: SideAnalysis;
}

/** Two sides and their merge. Git may have to work to form the merge, so ask for it only when it is needed. */
export interface Pair {
  left: SideAnalysis;
  right: SideAnalysis;
  merged(): Promise<{ tree: SourceTree; resolver: Resolver; conflicted: ReadonlySet<string> }>;
}

/** A line that a finding shows for one side. What a side removed is shown as it was before. */
export interface Spot {
  side: SideAnalysis;
  project: Project;
  path: string;
  line: number;
}

/** What a rule found. */
export interface Break {
  severity: Severity;
  scope: Scope;
  /** The line of the side that should change, and then the other side's. */
  spots: [Spot, Spot];
  explanation: string;
  suggestion: string;
  /** What the symbol is called or where it is now, if that is evident. */
  newName?: string;
}

/** Judges one new use. It runs under `settle`, and reports only what is right on the use's own side. */
export type UseCheck = (use: NewUse) => Break | undefined;

/** Judges two sides as a whole. */
export type PairCheck = (pair: Pair) => Promise<Break[]>;

/** A rule as findings name it, with the checks that find its breaks. */
export interface Rule<Check> {
  id: string;
  kind: string;
  checks: Check[];
}
