import { listCommands, listTeam, newTeamFile, showRole } from "../../core/operations/team.ts";
import { command } from "../command.ts";
import { fields, paragraphs, table } from "../layout.ts";
import { paint } from "../style.ts";
import { next } from "../views.ts";

function activity({ active, stand_in }: { active: boolean; stand_in: string | null }): string {
  return active ? paint("green", "yes") : stand_in ? `no, ${stand_in} stands in` : "no";
}

/** `fmg team`. */
export const commands = [
  command({
    name: "team list",
    summary: "List the roles, with their models and tools",
    examples: ["fmg team list"],
    operation: listTeam,
    render: (team) =>
      table(
        ["ROLE", "KIND", "TIER", "MODEL", "ACTIVE", "ORIGIN", "TOOLS"],
        team.map((
          role,
        ) => [role.name, role.kind, role.tier, role.model, activity(role), role.origin, role.tools.join(", ")]),
      ),
  }),
  command({
    name: "team show",
    summary: "Show a role and its prompt",
    examples: ["fmg team show reviewer"],
    operation: showRole,
    flags: { name: ["<name>", "The role"] },
    render(role) {
      const { name, job, kind, tier, model, tools, origin, path, prompt } = role;
      return paragraphs([
        `${paint("bold", name)}: ${job}`,
        fields({ kind, tier, model, tools: tools.join(", "), active: activity(role), origin, file: path }),
      ], prompt);
    },
  }),
  command({
    name: "team commands",
    summary: "List the commands that agent clients get, or print one",
    examples: ["fmg team commands", "fmg team commands specify"],
    operation: listCommands,
    flags: { name: ["[name]", "The command whose instructions to print"] },
    render: (commands) =>
      commands[0]!.prompt ??
        table(
          ["COMMAND", "ORIGIN", "WHAT IT DOES"],
          commands.map(({ name, origin, description }) => [name, origin, description]),
        ),
  }),
  command({
    name: "team new",
    summary: "Start a role, a command or a skill of your own, or a copy of a built-in one to change",
    examples: [
      "fmg team new mobile",
      "fmg team new accessibility --kind reviewer",
      "fmg team new triage --kind command",
    ],
    operation: newTeamFile,
    flags: {
      name: ["<name>", "Its name"],
      kind: ["--kind <kind>", "builder, adviser, reviewer, command or skill (default: builder)"],
      description: ["--description <text>", "What it is for, in one line"],
      from: ["--from <file>", "Take its prompt, and any fields, from this file"],
    },
    render: ({ path, next_step }) => [`Wrote ${path}. Make its text your own, and commit it.`, next(next_step)],
  }),
];
