import { join } from "node:path";
import { fs } from "../platform/fs.ts";
import type { Client, Site } from "./client.ts";
import { additionalContext, blocked, edit, patch, read, search, shell, write } from "./dialect.ts";
import { HOOK_TIMEOUT_SECONDS, hookArguments, mcpServer } from "./entries.ts";
import plugin from "./opencode_plugin.js.txt" with { type: "text" };

function userFile({ home }: Site, name: string): string {
  return join(process.env.XDG_CONFIG_HOME || join(home, ".config"), "opencode", name);
}

/** OpenCode. It has plugins in place of hooks, so fmg's plugin calls the hooks. Worktrees inherit no project config. */
export const opencode: Client = {
  name: "opencode",
  title: "OpenCode",
  programs: ["opencode"],

  skills: ".agents/skills",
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
