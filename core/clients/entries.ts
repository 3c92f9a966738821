// The pieces that the clients' config entries are made of.
import type { Entry, Phase, Site } from "./client.ts";

/** How long a client waits for a hook. The first scan of a large repository fills a cache, and needs the most. */
export const HOOK_TIMEOUT_SECONDS = 30;

/** How long a client waits for a tool. Finishing runs every check, and a client that gives up cancels them. */
export const TOOL_TIMEOUT_SECONDS = 4 * 3600;

/** The variable that tells the MCP server which client's entry started it. */
export const CLIENT_VARIABLE = "FMG_CLIENT";

/** Set by `fmg doctor`, whose trial events must leave no trace. */
export const PROBE_VARIABLE = "FMG_PROBE";

/** The fields that every client's MCP entry has in some form. */
export function mcpServer({ fmg }: Site, client: string, ...flags: string[]) {
  return { command: fmg[0]!, args: [...fmg.slice(1), ...flags, "mcp"], env: { [CLIENT_VARIABLE]: client } };
}

/** A hook's arguments. They name no repository, so that one entry serves all those that were set up. */
export function hookArguments(phase: string, client: string): string[] {
  return ["hook", phase, "--client", client, "--if-set-up"];
}

/** A hook's command line. */
export function hookCommand({ fmg }: Site, phase: Phase, client: string): string {
  return [...fmg, ...hookArguments(phase, client)].map(shellWord).join(" ");
}

/** The same for a client that may start hooks in a deleted folder, where fmg's runtime would refuse to start. */
export function hookCommandAnywhere(site: Site, phase: Phase, client: string): string {
  return `test . -ef "$PWD" || cd /; exec ${hookCommand(site, phase, client)}`;
}

/** Text as one word of a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** One item in the list of each of these events. */
export function hookEntries(path: string, events: Record<string, Phase>, item: (phase: Phase) => object): Entry[] {
  return Object.entries(events).map(([event, phase]) => (
    { part: "hooks", path, format: "hook", at: ["hooks", event], value: item(phase) }
  ));
}

/** A hook for every tool, as Claude Code, Codex and Gemini CLI spell it. */
export function commandHook(command: string, timeout = HOOK_TIMEOUT_SECONDS): object {
  return { hooks: [{ type: "command", command, timeout }] };
}
