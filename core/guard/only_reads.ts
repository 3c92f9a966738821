import { listExtensions, roleName } from "../config/extension_names.ts";
import { isBuiltIn, ROLES } from "../pipeline/roles.ts";
import { READ_ONLY_ROLES } from "./defaults.ts";
import type { Surroundings } from "./surroundings.ts";

/**
 * Whether the caller is one of the team's roles that has no edit tool, beyond those that `guard.read_only_roles`
 * decides. Role files are parsed only for a caller that has one.
 */
export async function onlyReads({ role, config }: Surroundings): Promise<boolean> {
  if (!role) return false;
  const name = roleName(role), isOurs = /^fmg-/i.test(role);
  if (isBuiltIn(name)) return isOurs && ROLES[name].kind !== "builder" && !READ_ONLY_ROLES.includes(name);
  let hasFile = false;
  try {
    hasFile = listExtensions(config.path, "roles").some((file) => roleName(file.name) === name);
    if (!hasFile) return isOurs;
    const { readRoleFiles } = await import("../team/role_files.ts");
    return readRoleFiles(config, name)[0]?.kind !== "builder";
  } catch {
    // A role gains no rights from a slip in its file.
    return hasFile || isOurs;
  }
}
