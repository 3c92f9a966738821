import { join } from "node:path";
import type { Workspace } from "../../coordination/workspace.ts";
import { requireRepository } from "../../git/repository.ts";
import { Checkout, CLIENT_WORKTREES, clientFolderOf } from "../checkouts.ts";
import type { Feature } from "../features.ts";

/** The name under which a feature has a worktree for the steps that only read. */
export const READING = "read";

/**
 * A worktree where the caller's agent can reach it. Clients ask before each write outside the folder that they were
 * started in, or refuse it, so it lies inside that folder. That is where their MCP server runs.
 */
export function checkoutForClient(workspace: Workspace, feature: Feature, name: string): Promise<Checkout> {
  const home = workspace.caller === "agent" ? workspace.cwd : workspace.repository!.root;
  return new Checkout(workspace, feature, name).moveTo(join(home, CLIENT_WORKTREES));
}

/** The workspace as seen from the client's own folder. Its shell may be in a step's worktree, which is about to go. */
export function atHome<Given extends Workspace>(workspace: Given): Given {
  const cwd = clientFolderOf(workspace.cwd);
  return { ...workspace, cwd, repository: requireRepository(cwd, "take a step") };
}
