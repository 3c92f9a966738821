import * as agents from "./agents.ts";
import * as changesets from "./changesets.ts";
import * as conflicts from "./conflicts.ts";
import * as intents from "./intents.ts";
import * as landing from "./landing.ts";
import * as memory from "./memory.ts";
import type { Operation } from "./operation.ts";
import * as overview from "./overview.ts";
import * as scan from "./scan.ts";
import * as steps from "./steps.ts";
import * as specs from "./specs.ts";
import * as symbols from "./symbols.ts";
import * as work from "./work.ts";

/** The modules that have operations for agents. Each exports only operations. */
const MODULES: Record<string, Operation>[] = [
  work,
  agents,
  intents,
  conflicts,
  changesets,
  overview,
  landing,
  scan,
  symbols,
  specs,
  memory,
  steps,
];

/** Everything that an agent may call. */
export const AGENT_OPERATIONS: Operation[] = MODULES.flatMap((module) => Object.values(module))
  .filter(({ access }) => access === "anyone");
