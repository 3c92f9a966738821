import { latestChangeset } from "../../coordination/changesets.ts";
import type { Intent } from "../../coordination/intents.ts";
import { transact, type Workspace } from "../../coordination/workspace.ts";
import { toFmgError } from "../../fmg_error.ts";
import { namePaths } from "../../git/name_paths.ts";
import { clip } from "../recall.ts";
import { addNote } from "./add_note.ts";

const MOST_FILES = 20;

/** Leaves a role a line on the task that it has landed. The task is done whether or not that can be written. */
export function noteFinishedTask(workspace: Workspace, role: string, { id, task, summary }: Intent): void {
  try {
    const { warnings } = transact(workspace, (tx) => {
      const changeset = latestChangeset(tx, id);
      if (changeset?.status !== "COMMITTED") return { warnings: [] };
      const { files } = changeset, text = `${task}: ${clip(summary, 120)}. Changed ${clip(namePaths(files), 240)}.`;
      // A note that named only some of its files would seem outdated too soon.
      return addNote(tx, { role, text, files: files.length <= MOST_FILES ? files : [] });
    });
    for (const warning of warnings ?? []) workspace.progress?.(warning);
  } catch (error) {
    workspace.progress?.(`No note of ${task} was kept. ${toFmgError(error).message}`);
  }
}
