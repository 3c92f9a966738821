import { join } from "node:path";
import type { Workspace } from "../../coordination/workspace.ts";
import { Checkout, CLIENT_WORKTREES } from "../checkouts.ts";
import type { Feature } from "../features.ts";

/** The name under which a feature has a worktree for the steps that only read. */
export const READING = "read";

/**
 * A worktree where the caller's agent can reach it. Clients ask before each write outside the folder that they were
 * started in, or refuse it, so it lies inside that folder. That is where their MCP server runs.
 */
export function checkoutForClient(workspace: Workspace, feature: Feature, name: string): Promise<Checkout> {
  const { caller, cwd, repository } = workspace;
  const [home] = (caller === "agent" ? cwd : repository!.root).split(`/${CLIENT_WORKTREES}/`);
  return new Checkout(workspace, feature, name).moveTo(join(home!, CLIENT_WORKTREES));
}
