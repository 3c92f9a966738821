import { isBuiltIn, ROLE_NAMES } from "../pipeline/roles.ts";
import { listExtensions, roleName } from "./extension_names.ts";

/** If a key is about a role that is neither built in nor has a file, says so. */
export function unknownRole(configPath: string, key: string): string | undefined {
  const role = /^roles\.(.*)\.[^.]+$/.exec(key)?.[1];
  if (role === undefined || isBuiltIn(role)) return;
  const known = new Set([...ROLE_NAMES, ...listExtensions(configPath, "roles").map(({ name }) => roleName(name))]);
  if (known.has(role)) return;
  return `"${key}" is not a setting: there is no file .sdd/roles/${role}.md. Known roles: ${[...known].join(", ")}`;
}
