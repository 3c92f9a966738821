import { join } from "node:path";
import { withoutAccents } from "../without_accents.ts";
import type { Client } from "./client.ts";
import { edit, read, remove, search, shell, write } from "./dialect.ts";
import { HOOK_TIMEOUT_SECONDS, hookCommandAnywhere, hookEntries, mcpServer } from "./entries.ts";
import { ARGUMENTS, withFields } from "./forms.ts";

/** Cursor, as its documentation describes it. No test has run the real program. */
export const cursor: Client = {
  name: "cursor",
  title: "Cursor",
  programs: ["cursor", "cursor-agent"],
  userFolder: ({ home }) => join(home, ".cursor"),

  skills: ".cursor/skills",
  typed: (name) => `/${withoutAccents(name)}`,
  command: ({ name, description, text }) => ({
    path: `.cursor/commands/${withoutAccents(name)}.md`,
    text: `# ${description}\n\n${text.replaceAll(ARGUMENTS, "(what the user wrote after this command)")}\n`,
  }),
  subagent: ({ name, description, prompt, tools }) => ({
    path: `.cursor/agents/${name}.md`,
    text: withFields({ name, description, model: "inherit", readonly: !tools.includes("edit") }, prompt),
  }),
  mcp: (site) => ({
    part: "mcp",
    path: join(site.home, ".cursor/mcp.json"),
    format: "json",
    at: ["mcpServers", "fmg"],
    // Cursor starts a user's servers outside the project, and fills this name in.
    value: mcpServer(site, "cursor", "--cwd", "${workspaceFolder}"),
  }),
  hooks: (site) =>
    hookEntries(
      join(site.home, ".cursor/hooks.json"),
      {
        sessionStart: "session-start",
        preToolUse: "pre-tool",
        postToolUse: "post-tool",
        postToolUseFailure: "post-tool",
        stop: "stop",
      },
      (phase) => ({ command: hookCommandAnywhere(site, phase, "cursor"), timeout: HOOK_TIMEOUT_SECONDS }),
    ).map((entry) => ({ ...entry, blank: { version: 1 } })),
  nextStep: "Restart Cursor, trust the workspace and turn the fmg server on in its MCP settings. " +
    "This setup follows Cursor's documentation, and has not been tested with the real program.",

  tools: { Shell: shell, Read: read, Grep: search, Write: write, Edit: edit, StrReplace: edit, Delete: remove },
  mcpPrefix: "MCP:",
  workdirField: "working_directory",
  launchVariable: "CURSOR_PROJECT_DIR",
  normalise: (event) => ({
    ...event,
    session_id: event.conversation_id ?? event.session_id,
    cwd: event.cwd || [event.workspace_roots].flat()[0],
  }),
  tellsAt: { "session-start": ["sessionStart"], "post-tool": ["postToolUse"] },
  tell: (_eventName, text) => ({ additional_context: text }),
  deny: (reason) => ({ permission: "deny", user_message: reason, agent_message: reason }),
};
