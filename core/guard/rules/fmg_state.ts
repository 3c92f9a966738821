import { join } from "node:path";
import { stateFolder } from "../../config/locations.ts";
import { covers, isWithin } from "../paths.ts";
import { quoted } from "../unknown_text.ts";
import { filesOf, pathOf, type RuleCheck, targetOf } from "./rule_check.ts";

const OWN_REF = /^refs\/(foremerge|fmg)(\/|$)/;

/** Also where the repository is not known, as in "$REPO/.git/fmg". */
const STATE_PATH = /\/\.git\/(refs\/)?(fmg|foremerge)(\/|$)/;

const alternative = 'Change it through fmg\'s MCP tools or commands. If it seems damaged, run "fmg doctor" and tell ' +
  "the operator.";

/** Denies changing fmg's state folder or its refs other than through fmg. Reading them passes. */
export const fmgState: RuleCheck = (effect, surroundings) => {
  const rule = "fmg-state";
  if (effect.kind === "force-ref" && OWN_REF.test(effect.ref)) {
    return { rule, reason: `${quoted(effect.ref)} is fmg's record, which only fmg may change.`, alternative };
  }
  if (!("path" in effect) || effect.kind === "read") return;
  const { repository, cwd } = surroundings, target = targetOf(effect, surroundings);
  const refs = repository ? ["foremerge", "fmg"].map((name) => join(repository.commonDir, "refs", name)) : [];
  const folders = [stateFolder(repository, cwd), ...refs], path = target ? pathOf(target) : effect.path;
  const paths = [path, ...filesOf(effect, surroundings)];
  const removesFolder = (folder: string) =>
    effect.kind === "delete" && effect.recursive && target && covers(target, folder);
  if (
    STATE_PATH.test(path) ||
    folders.some((folder) => removesFolder(folder) || paths.some((each) => isWithin(each, folder)))
  ) {
    return { rule, reason: `${quoted(path)} holds fmg's state, which only fmg may change.`, alternative };
  }
};
