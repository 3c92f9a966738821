import { join } from "node:path";
import type { Client, Site } from "./client.ts";
import { additionalContext, edit, optionalText, permissionDenied, read, search, shell, write } from "./dialect.ts";
import { commandHook, hookCommandAnywhere, hookEntries, mcpServer } from "./entries.ts";
import { SYMBOL_TOOLS, toolNames, withFields } from "./forms.ts";

function userFolder({ home }: Site): string {
  return process.env.CLAUDE_CONFIG_DIR || join(home, ".claude");
}

function userSettings(site: Site): string {
  return join(userFolder(site), "settings.json");
}

/**
 * Claude Code. Its worktrees and subfolders inherit the main checkout's local settings and local MCP servers, but
 * neither `.claude/settings.json` nor `.mcp.json`.
 */
export const claude: Client = {
  name: "claude",
  title: "Claude Code",
  programs: ["claude"],
  userFolder,

  skills: ".claude/skills",
  typed: (name) => `/${name}`,
  command: ({ name, description, hint, text }) => ({
    path: `.claude/commands/${name}.md`,
    // Otherwise every description would be in the context of every session.
    text: withFields({ description, "argument-hint": hint, "disable-model-invocation": true }, text),
  }),
  subagent: ({ name, description, prompt, model, tools }) => ({
    path: `.claude/agents/${name}.md`,
    text: withFields({
      name,
      description,
      model: /^(opus|sonnet|haiku)$|claude/i.test(model) ? model : "inherit",
      tools: toolNames({ tools }, {
        read: ["Read", "Glob"],
        search: ["Grep"],
        symbols: SYMBOL_TOOLS.map((tool) => `mcp__fmg__${tool}`),
        shell: ["Bash"],
        edit: ["Edit", "Write", "NotebookEdit", "mcp__fmg"],
      }).join(", "),
    }, prompt),
  }),
  mcp: (site) => ({
    part: "mcp",
    path: join(process.env.CLAUDE_CONFIG_DIR || site.home, ".claude.json"),
    format: "json",
    at: [...site.main ? ["projects", site.main] : [], "mcpServers", "fmg"],
    value: { type: "stdio", ...mcpServer(site, "claude") },
  }),
  hooks: (site) =>
    hookEntries(site.main && site.untracked(".claude/settings.local.json") || userSettings(site), {
      SessionStart: "session-start",
      SubagentStart: "session-start",
      UserPromptSubmit: "session-start",
      PreToolUse: "pre-tool",
      PostToolUse: "post-tool",
      PostToolUseFailure: "post-tool",
      Stop: "stop",
      SubagentStop: "stop",
    }, (phase) => commandHook(hookCommandAnywhere(site, phase, "claude"))),
  nextStep: "Start Claude Code and trust the folder. It asks before each fmg tool until you allow mcp__fmg.",
  async skipsHooks(site) {
    const { readSetting } = await import("./setup/read_setting.ts");
    const files = ["settings.local.json", "settings.json"].flatMap((name) =>
      site.main ? join(site.main, ".claude", name) : []
    );
    const decisive = [...files, userSettings(site)].find((file) => readSetting(file, "disableAllHooks") !== undefined);
    if (decisive && readSetting(decisive, "disableAllHooks")) return `Remove "disableAllHooks" from ${decisive}.`;
  },

  tools: { Bash: shell, Read: read, Grep: search, Write: write, Edit: edit, MultiEdit: edit, NotebookEdit: edit },
  mcpPrefix: "mcp__fmg__",
  callerOf: (meta) => ({
    callId: optionalText(meta, "claudecode/toolUseId"),
    session: process.env.CLAUDE_CODE_SESSION_ID,
  }),
  launchVariable: "CLAUDE_PROJECT_DIR",
  tellsAt: {
    "session-start": ["SessionStart", "SubagentStart", "UserPromptSubmit"],
    "pre-tool": ["PreToolUse"],
    "post-tool": ["PostToolUse", "PostToolUseFailure"],
  },
  tell: additionalContext,
  deny: permissionDenied,
};
