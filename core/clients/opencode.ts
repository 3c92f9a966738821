import { join } from "node:path";
import { fs } from "../platform/fs.ts";
import { TOOLS } from "../workers/worker.ts";
import type { Client, Site } from "./client.ts";
import { additionalContext, blocked, edit, patch, read, search, shell, write } from "./dialect.ts";
import { HOOK_TIMEOUT_SECONDS, hookArguments, mcpServer } from "./entries.ts";
import { SYMBOL_TOOLS, toolNames, withFields } from "./forms.ts";
import plugin from "./opencode_plugin.js.txt" with { type: "text" };

function userFile({ home }: Site, name: string): string {
  return join(process.env.XDG_CONFIG_HOME || join(home, ".config"), "opencode", name);
}

/** OpenCode. It has plugins in place of hooks, so fmg's plugin calls the hooks. Worktrees inherit no project config. */
export const opencode: Client = {
  name: "opencode",
  title: "OpenCode",
  programs: ["opencode"],
  userFolder: (site) => userFile(site, "."),

  skills: ".agents/skills",
  typed: (name) => `/${name}`,
  command: ({ name, description, text }) => ({
    path: `.opencode/commands/${name}.md`,
    text: withFields({ description }, text),
  }),
  subagent({ name, description, prompt, tools }) {
    // An "allow" here would outrank the user's own "ask", so the role's limits are written as denials.
    const lacking = { tools: TOOLS.filter((tool) => !tools.includes(tool)) };
    const denied = [
      "task",
      "webfetch",
      "websearch",
      ...toolNames(lacking, {
        search: ["grep"],
        symbols: SYMBOL_TOOLS.map((tool) => `fmg_${tool}`),
        shell: ["bash"],
        edit: ["edit", "fmg_*"],
      }),
    ];
    const queries = tools.includes("symbols") && !tools.includes("edit") ? SYMBOL_TOOLS : [];
    const permission = Object.fromEntries([
      ...denied.map((tool) => [tool, "deny"]),
      ...queries.map((tool) => [`fmg_${tool}`, "allow"]),
    ]);
    return {
      path: `.opencode/agents/${name}.md`,
      text: withFields({ description, mode: "subagent", permission }, prompt),
    };
  },
  mcp(site) {
    const { command, args, env } = mcpServer(site, "opencode");
    const [json, jsonc] = [userFile(site, "opencode.json"), userFile(site, "opencode.jsonc")];
    return {
      part: "mcp",
      path: !fs.existsSync(json) && fs.existsSync(jsonc) ? jsonc : json,
      format: "json",
      at: ["mcp", "fmg"],
      value: { type: "local", command: [command, ...args], environment: env },
      // OpenCode adds this to a file that lacks it.
      blank: { $schema: "https://opencode.ai/config.json" },
    };
  },
  hooks(site) {
    const settings = { command: [...site.fmg, ...hookArguments("PHASE", "opencode")], seconds: HOOK_TIMEOUT_SECONDS };
    const value = plugin.replace("__HOOK__", () => JSON.stringify(settings));
    return [{ part: "hooks", path: userFile(site, "plugins/fmg.js"), format: "file", at: [], value }];
  },
  nextStep: "Restart OpenCode. It asks for no trust.",

  tools: { bash: shell, read, grep: search, write, edit, multiedit: edit, patch, apply_patch: patch },
  mcpPrefix: "fmg_",
  workdirField: "workdir",
  tellsAt: { "session-start": ["SessionStart"], "post-tool": ["PostToolUse"] },
  tell: additionalContext,
  deny: blocked,
};
