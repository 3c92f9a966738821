import { join } from "node:path";
import { withoutAccents } from "../without_accents.ts";
import type { Client, Site } from "./client.ts";
import { additionalContext, optionalText, patch, permissionDenied, read, shell } from "./dialect.ts";
import { commandHook, hookCommand, hookEntries, mcpServer, TOOL_TIMEOUT_SECONDS } from "./entries.ts";
import { ARGUMENTS, tomlTexts, withFields } from "./forms.ts";

function userFile({ home }: Site, name: string): string {
  return join(process.env.CODEX_HOME || join(home, ".codex"), name);
}

/** A dot would end the mention of a skill. */
function skillName(command: string): string {
  return withoutAccents(command).replaceAll(".", "-");
}

const IN_THE_SANDBOX =
  "Your sandbox keeps fmg's ledger read-only, so use its MCP tools where it has one for the job. " +
  "If an fmg command fails there, ask for approval to run it, or give it to the user.";

const TRUST_HOOKS = "Start Codex, run /hooks and trust fmg's hooks. Until then Codex skips them without a word.";

/** Codex. A new worktree inherits neither the main checkout's MCP servers nor its hooks, so both are the user's. */
export const codex: Client = {
  name: "codex",
  title: "Codex",
  programs: ["codex"],
  userFolder: (site) => userFile(site, "."),

  skills: ".agents/skills",
  typed: (name) => `$${skillName(name)}`,
  // Its commands are skills. Gemini CLI and OpenCode would list those in .agents/ beside their own commands.
  command: ({ name, description, text }) => ({
    path: `.codex/skills/${skillName(name)}/SKILL.md`,
    text: withFields(
      { name: skillName(name), description },
      `${text.replaceAll(ARGUMENTS, "(what the user wrote beside this skill's name)")}\n\n${IN_THE_SANDBOX}`,
    ),
  }),
  subagent: ({ name, description, prompt, tools }) => ({
    path: `.codex/agents/${name}.toml`,
    text: tomlTexts({
      name,
      description,
      sandbox_mode: tools.includes("edit") ? undefined : "read-only",
      developer_instructions: prompt,
    }),
  }),
  mcp: (site) => ({
    part: "mcp",
    path: userFile(site, "config.toml"),
    format: "toml",
    at: ["mcp_servers", "fmg"],
    value: { ...mcpServer(site, "codex"), tool_timeout_sec: TOOL_TIMEOUT_SECONDS },
  }),
  hooks: (site) =>
    hookEntries(userFile(site, "hooks.json"), {
      SessionStart: "session-start",
      SubagentStart: "session-start",
      UserPromptSubmit: "session-start",
      PreToolUse: "pre-tool",
      PostToolUse: "post-tool",
      Stop: "stop",
      SubagentStop: "stop",
    }, (phase) => commandHook(hookCommand(site, phase, "codex"))),
  nextStep: `${TRUST_HOOKS} Trust the project too, for the subagents.`,
  async skipsHooks(site) {
    const { readSetting } = await import("./setup/read_setting.ts");
    const config = userFile(site, "config.toml");
    if (readSetting(config, "features", "hooks") === false) return `Remove "hooks = false" from ${config}.`;
    const reviewed = Object.keys(readSetting(config, "hooks", "state") ?? {});
    if (!reviewed.some((key) => key.includes("hooks.json:pre_tool_use:"))) return TRUST_HOOKS;
  },

  tools: { Bash: shell, apply_patch: patch, view_image: read },
  mcpPrefix: "mcp__fmg__",
  callerOf(meta) {
    const session = optionalText(meta, "sessionId", "threadId"), thread = optionalText(meta, "threadId");
    return { session, subagent: thread === session ? undefined : thread };
  },
  tellsAt: {
    "session-start": ["SessionStart", "SubagentStart", "UserPromptSubmit"],
    "pre-tool": ["PreToolUse"],
    "post-tool": ["PostToolUse"],
  },
  tell: additionalContext,
  deny: permissionDenied,
};
