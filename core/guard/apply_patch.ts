import type { FileWrite } from "./tool_call.ts";

const HEADER = /^\s*\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/s;

/**
 * The writes of a patch in Codex's format. Text around the patch is ignored, so a shell command that carries one in a
 * heredoc reads the same. A move is the deletion of one path and a write to another.
 */
export function parseApplyPatch(patch: string): FileWrite[] {
  const writes: FileWrite[] = [];
  let inPatch = false, current: FileWrite | undefined;
  for (const line of patch.split(/\r?\n/)) {
    const [, action, path = ""] = inPatch && HEADER.exec(line.trimEnd()) || [];
    if (!inPatch) inPatch = line.trimEnd().endsWith("*** Begin Patch");
    else if (line.startsWith("*** End Patch")) [inPatch, current] = [false, undefined];
    else if (action === "Add File") writes.push(current = { path, text: "" });
    else if (action === "Update File") writes.push(current = { path, text: "", replaces: "" });
    else if (action === "Delete File") writes.push(current = { path, deletes: true });
    else if (action === "Move to" && current) {
      writes.splice(-1, 0, { path: current.path, deletes: true });
      current.path = path;
    } else if (line.startsWith("+") && current?.text !== undefined) current.text += `${line.slice(1)}\n`;
    else if (line.startsWith("-") && current?.replaces !== undefined) current.replaces += `${line.slice(1)}\n`;
  }
  return writes;
}
