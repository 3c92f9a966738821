import type { Client, CommandText, Subagent } from "../clients/client.ts";
import { withFields } from "../clients/forms.ts";
import type { Config } from "../config/config.ts";
import subagentSetting from "./shared/as_subagent.md" with { type: "text" };
import { languagePrompt, teamOf } from "../pipeline/team.ts";
import { commandsOf, textOf } from "./commands.ts";
import { defuse } from "./defuse.ts";
import { descriptionOf, type Extension, readExtensions } from "./extensions.ts";
import { unusable } from "./front_matter.ts";

/** All that a project's team brings to one agent client, before it is put in that client's forms. */
export interface Kit {
  commands: CommandText[];
  subagents: Subagent[];
  /** Each with the whole text of its SKILL.md. */
  skills: { name: string; text: string }[];
  warnings: string[];
}

/** The fields of a command or skill that are passed on. Others, such as `hooks` and `allowed-tools`, grant rights. */
const PASSED_ON = ["description", "argument-hint"], HARMLESS = ["license", "metadata", "compatibility", "version"];

/** The kit for a client. */
export function kitFor(config: Config, client: Client): Kit {
  const commands = commandsOf(config), skills = readExtensions(config, "skills");
  const setting = [subagentSetting.trim(), languagePrompt(config).trim()].filter(Boolean).join("\n\n");
  return {
    commands: commands.map((command) => ({
      ...command,
      text: textOf(config, command, commands, client.typed),
    })),
    subagents: teamOf(config).filter(({ active }) => active).map(({ name, job, prompt, model, tools }) => (
      { name: `fmg-${name}`, description: job, prompt: defuse(`${prompt}\n\n${setting}`), model, tools }
    )),
    skills: skills.map((skill) => ({ name: skill.name, text: skillText(skill) })),
    warnings: [...commands.flatMap(({ file }) => file ?? []), ...skills].flatMap(({ path, fields }) => {
      const dropped = Object.keys(fields).filter((field) => ![...PASSED_ON, ...HARMLESS].includes(field));
      return dropped.length > 0 ? `Of ${path}, these fields are not passed on: ${dropped.join(", ")}.` : [];
    }),
  };
}

function skillText(skill: Extension): string {
  if (!skill.body) throw unusable(skill.path, "it has no instructions below its fields");
  const origin = `The files that this skill names are in .sdd/skills/${skill.name}/ of the main checkout.`;
  return withFields({ name: skill.name, description: descriptionOf(skill) }, `${defuse(skill.body)}\n\n${origin}`);
}
