import type { Denial } from "./denial.ts";
import type { FileWrite } from "./tool_call.ts";

/**
 * One thing that a call would do. Programs are described in these, and rules read only these. A path is absolute unless
 * it starts with unknown text, may hold wildcards, and keeps its ".." segments.
 */
export type Effect =
  /** `searches`: only the lines that match are shown. */
  | { kind: "read"; path: string; searches?: boolean }
  /** `text` and `replaces` are as in a FileWrite. `copyOf`: the file that the text comes from. */
  | { kind: "write"; path: string; text?: string; replaces?: string; copyOf?: string }
  /** `moves`: it is gone from here, but not lost. */
  | { kind: "delete"; path: string; recursive: boolean; moves?: boolean }
  /** Creates an empty file or folder, or changes a mode or an owner. */
  | { kind: "touch"; path: string; recursive?: boolean }
  /** A program, by its bare name, and its arguments; or just assignments. `wraps`: it ran another command. */
  | { kind: "run"; argv: string[]; wraps: boolean }
  /** Changes the checkout in `folder`, or its history, in a way that names no file. */
  | { kind: "change"; command: string; folder: string }
  /** Deletes a ref, or sets it whatever it held. The name is in full, and may be a pattern. */
  | { kind: "force-ref"; ref: string; action: "force-push" | "delete" | "move" }
  /** Something that is denied wherever it happens. */
  | { kind: "hazard"; denial: Denial };

/** The effect of a tool's or a patch's write, whose path resolves to `path`. */
export function effectOfWrite({ text, replaces, deletes }: FileWrite, path: string): Effect {
  return deletes ? { kind: "delete", path, recursive: false } : { kind: "write", path, text, replaces };
}
