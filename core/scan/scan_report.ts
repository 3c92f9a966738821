import type { Conflict } from "../conflicts/conflict.ts";
import type { CodeFinding } from "../conflicts/find_breaks.ts";
import type { NamedCommit } from "../git/default_branch.ts";
import type { CoverageGap } from "../symbols/side_analysis.ts";

/** A finding of a scan. It is not stored, so its id starts with `eph_` and it has no intents. */
export type ScanConflict = Conflict & CodeFinding;

/** Something that the scan could not check. No finding there is not an all-clear. */
export interface ScanGap {
  side: string;
  /** Null if it concerns the whole side. */
  path: string | null;
  reason: CoverageGap["reason"] | "symlink" | "submodule" | "conflicts with target" | "left out" | "not compared";
  detail?: string;
}

/** One line of work that was scanned. */
export interface ScannedSide extends NamedCommit {
  worktree: string | null;
  /** Whether it holds work that is not in `commit`. */
  uncommitted: boolean;
  /** The other clone whose pushed branch it is. */
  origin?: { id: string; name: string };
}

/** What a scan found, and what it could not look at. */
export interface ScanReport {
  /** The most severe first. */
  conflicts: ScanConflict[];
  /** Whether any is HIGH. */
  blocking: boolean;
  coverage: {
    /** How many pairs had work on both sides. */
    comparisons: number;
    /** How many changed source files were compared by their code. */
    files_analysed: number;
    gaps: ScanGap[];
  };
  /** Null when refs are compared from their merge base. */
  target: NamedCommit | null;
  sides: ScannedSide[];
}
