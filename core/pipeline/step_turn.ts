import { takeTurn } from "../coordination/take_turn.ts";
import type { Workspace } from "../coordination/workspace.ts";
import type { Feature } from "./features.ts";

/** Runs `work` while no other client's next step is being chosen, and no text of one is being taken in. */
export function inStepTurn<Result>(
  workspace: Workspace,
  feature: Feature,
  work: () => Promise<Result>,
): Promise<Result> {
  return takeTurn(workspace, `${feature.id}-step`, `another step of ${feature.name}`, work);
}

/** Waits for the step that a client is being given, or is submitting. */
export function awaitClientStep(workspace: Workspace, feature: Feature): Promise<void> {
  return inStepTurn(workspace, feature, () => Promise.resolve());
}
