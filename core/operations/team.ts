import { resolve } from "node:path";
import * as v from "valibot";
import type { Config } from "../config/config.ts";
import { roleName } from "../config/extension_names.ts";
import { name, word } from "../fields.ts";
import { FmgError } from "../fmg_error.ts";
import { constitutionPaths } from "../pipeline/constitution/constitution_paths.ts";
import { teamOf, whoActsFor } from "../pipeline/team.ts";
import { readTextFile } from "../platform/files.ts";
import { fs } from "../platform/fs.ts";
import { CUSTOM_KINDS } from "../team/role_files.ts";
import { defineOperation } from "./operation.ts";

function roster(config: Config) {
  const team = teamOf(config), hasConstitution = constitutionPaths(config).some((path) => fs.existsSync(path));
  return team.map((role) => {
    // Advice and reviews are extras, which an inactive role does not give. But someone must judge the principles.
    const isNeeded = /author|builder/.test(role.kind) || role.name === "reviewer" && hasConstitution;
    const needsStandIn = !role.active && isNeeded;
    return { ...role, stand_in: needsStandIn && whoActsFor(team, role)?.name || null };
  });
}

/** Lists every role, active or not. */
export const listTeam = defineOperation({
  name: "list_team",
  description: "List the roles.",
  access: "operator",
  effect: "read",
  input: {},
  run: ({ config }) => roster(config).map(({ prompt: _prompt, ...role }) => role),
});

/** Shows one role, with its prompt. */
export const showRole = defineOperation({
  name: "show_role",
  description: "Show a role and its prompt.",
  access: "operator",
  effect: "read",
  input: { name: name(200) },
  run({ config }, input) {
    const team = roster(config), role = team.find(({ name }) => name === roleName(input.name));
    if (role) return role;
    throw new FmgError(
      "NOT_FOUND",
      `There is no role "${input.name}". Use one of ${team.map(({ name }) => name).join(", ")}.`,
    );
  },
});

/** Lists the commands that setup installs or, with a name, gives that one with its text. */
export const listCommands = defineOperation({
  name: "list_commands",
  description: "List the agent clients' commands, or show one.",
  access: "operator",
  effect: "read",
  input: { name: v.optional(name(200)) },
  async run({ config }, input) {
    const { commandKey, commandsOf, textOf } = await import("../team/commands.ts");
    const all = commandsOf(config), wanted = input.name && commandKey(input.name);
    const shown = all.filter(({ key }) => wanted === undefined || key === wanted);
    if (shown.length === 0) {
      throw new FmgError("NOT_FOUND", `There is no command "${input.name}". Run "fmg team commands".`);
    }
    return shown.map((command) => {
      const { key, name, description, origin, file } = command;
      const prompt = wanted &&
        textOf(config, command, all, (name) => `/${name}`).replaceAll("$ARGUMENTS", "(what the user asked for)");
      return { key, name: `/${name}`, description, origin, path: file?.path ?? null, prompt };
    });
  },
});

/** Writes the file of a new role, command or skill. */
export const newTeamFile = defineOperation({
  name: "new_team_file",
  description: "Start a role, a command or a skill of the project's own.",
  access: "operator",
  effect: "write",
  input: {
    name: name(200),
    kind: v.optional(word([...CUSTOM_KINDS, "command", "skill"])),
    description: v.optional(name(1000)),
    from: v.optional(name(4096)),
  },
  async run({ config, cwd }, { from, ...input }) {
    const path = from && resolve(cwd, from), text = path && readTextFile(path);
    if (text === null) throw new FmgError("NOT_FOUND", `Cannot make "${input.name}": there is no file "${from}".`);
    const { scaffold } = await import("../team/scaffold.ts");
    return {
      ...scaffold(config, { ...input, source: path ? { path, text: text! } : undefined }),
      next_step: "fmg setup",
    };
  },
});
