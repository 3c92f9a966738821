import { dirname, join } from "node:path";
import { withoutAccents } from "../without_accents.ts";
import type { Client, Site } from "./client.ts";
import { additionalContext, blocked, edit, read, search, shell, write } from "./dialect.ts";
import {
  commandHook,
  HOOK_TIMEOUT_SECONDS,
  hookCommand,
  hookEntries,
  mcpServer,
  shellWord,
  TOOL_TIMEOUT_SECONDS,
} from "./entries.ts";
import { ARGUMENTS, SYMBOL_TOOLS, tomlTexts, toolNames, withFields } from "./forms.ts";

function userSettings({ home }: Site): string {
  return join(process.env.GEMINI_CLI_HOME || home, ".gemini/settings.json");
}

/** Gemini CLI. A worktree inherits nothing from the main checkout, so the entries are the user's. */
export const gemini: Client = {
  name: "gemini",
  title: "Gemini CLI",
  programs: ["gemini"],
  userFolder: (site) => dirname(userSettings(site)),

  skills: ".agents/skills",
  typed: (name) => `/${withoutAccents(name)}`,
  command: ({ name, description, text }) => ({
    path: `.gemini/commands/${withoutAccents(name)}.toml`,
    text: tomlTexts({ description, prompt: text.replaceAll(ARGUMENTS, "{{args}}") }),
  }),
  subagent({ name, description, prompt, tools }) {
    const allowed = toolNames({ tools }, {
      read: ["read_file", "list_directory", "glob"],
      search: ["grep_search"],
      symbols: SYMBOL_TOOLS.map((tool) => `mcp_fmg_${tool}`),
      // Its hooks do not say which subagent calls, so the guard could not keep a shell to reading.
      shell: tools.includes("edit") ? ["run_shell_command"] : [],
      edit: ["write_file", "replace", "mcp_fmg_*"],
    });
    // It takes "${name}" in a prompt for an input, and fails without one.
    const text = withFields({ name, description, tools: allowed }, prompt.replace(/\$\{(\w+)\}/g, "${ $1 }"));
    return { path: `.gemini/agents/${name}.md`, text };
  },
  mcp: (site) => ({
    part: "mcp",
    path: userSettings(site),
    format: "json",
    at: ["mcpServers", "fmg"],
    value: { ...mcpServer(site, "gemini"), timeout: TOOL_TIMEOUT_SECONDS * 1000 },
  }),
  hooks: (site) =>
    hookEntries(userSettings(site), {
      // Text from SessionStart would be put before a headless prompt, and stop its /command from expanding.
      BeforeAgent: "session-start",
      BeforeTool: "pre-tool",
      AfterTool: "post-tool",
      AfterAgent: "stop",
    }, (phase) =>
      commandHook(
        // Gemini takes "command not found" for a denial, so deleting fmg would stop its tools in every repository.
        `test ! -x ${shellWord(site.fmg[0]!)} || exec ${hookCommand(site, phase, "gemini")}`,
        HOOK_TIMEOUT_SECONDS * 1000,
      )),
  nextStep: "Start Gemini CLI and trust each worktree, or the folder that holds them. Acknowledge the new agents.",
  async skipsHooks(site) {
    const { readSetting } = await import("./setup/read_setting.ts");
    const file = userSettings(site);
    if (readSetting(file, "hooksConfig", "enabled") === false) return `Set "hooksConfig.enabled" to true in ${file}.`;
  },

  tools: {
    run_shell_command: shell,
    read_file: read,
    read_many_files: ({ include, paths }) => ({
      kind: "read",
      paths: [include, paths].flat().filter((path) => typeof path === "string"),
    }),
    grep_search: search,
    search_file_content: search,
    write_file: write,
    replace: edit,
  },
  mcpPrefix: "mcp_fmg_",
  workdirField: "dir_path",
  tellsAt: { "session-start": ["BeforeAgent", "SessionStart"], "post-tool": ["AfterTool"] },
  tell: additionalContext,
  deny: blocked,
};
