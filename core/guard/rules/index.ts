import { credential } from "./credential.ts";
import { deleteOutside, deleteRepository } from "./deletes.ts";
import { fmgState } from "./fmg_state.ts";
import { hooks } from "./hooks.ts";
import { operatorFiles } from "./operator_files.ts";
import { projectRule } from "./project_rule.ts";
import { protectedBranch } from "./protected_branch.ts";
import { readOnlyRole } from "./read_only_role.ts";
import type { RuleCheck } from "./rule_check.ts";
import { secretFile } from "./secret_file.ts";
import { systemDamage } from "./system_damage.ts";

/** Every check. Where two would deny, the first gives the reason. */
export const RULE_CHECKS: RuleCheck[] = [
  (effect) => effect.kind === "hazard" ? effect.denial : undefined,
  deleteRepository,
  deleteOutside,
  fmgState,
  operatorFiles,
  hooks,
  protectedBranch,
  secretFile,
  credential,
  systemDamage,
  projectRule,
  readOnlyRole,
];
