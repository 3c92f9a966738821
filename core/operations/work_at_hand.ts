import * as v from "valibot";
import { finishWork as finish } from "../coordination/short_path.ts";
import { workAtHand } from "../coordination/work_at_hand.ts";
import { transact } from "../coordination/workspace.ts";
import { Id } from "./inputs.ts";
import { defineOperation } from "./operation.ts";
import { finishWork } from "./work.ts";

/** `finish_work` for the command line, whose folder says whose work is meant. An MCP server's may not be its caller's. */
export const finishWorkAtHand = defineOperation({
  ...finishWork,
  input: { ...finishWork.input, agent_id: v.optional(Id), intent_id: v.optional(Id) },
  run: (workspace, input) => finish(workspace, { ...input, ...transact(workspace, (tx) => workAtHand(tx, input)) }),
});
