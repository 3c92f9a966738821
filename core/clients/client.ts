import type { ToolCall } from "../guard/tool_call.ts";

/** The moments at which a client calls fmg. */
export const PHASES = ["session-start", "pre-tool", "post-tool", "stop"] as const;

/** One of {@link PHASES}. */
export type Phase = typeof PHASES[number];

/** A JSON object that a client sent. */
export type Fields = Record<string, unknown>;

/** What setup installs for a client. */
export type Part = "skill" | "mcp" | "hooks";

/** One thing that setup puts into one of a client's files. */
export interface Entry {
  part: Part;
  path: string;
  /** "file" is a whole file, "line" a line of one, "json" and "toml" a key, and "hook" one item of a JSON list. */
  format: "file" | "line" | "json" | "toml" | "hook";
  /** The keys that lead to it. */
  at: string[];
  value: unknown;
  /** What a new JSON file must hold besides. */
  blank?: Fields;
}

/** What a client needs to know to say where its entries go. */
export interface Site {
  home: string;
  /** The main checkout. A bare repository has none. */
  main: string | null;
  /** The command that starts fmg. */
  fmg: string[];
  /** Where a file of the main checkout really is; null if there is none, or if it could end up in a commit. */
  untracked(path: string): string | null;
}

/** An agent client: the files that it reads, and the dialect that its hooks speak. */
export interface Client {
  name: string;
  title: string;
  /** What it is called on PATH. */
  programs: string[];

  /** Its skills folder in a checkout. */
  skills: string;
  mcp(site: Site): Entry;
  hooks(site: Site): Entry[];
  /** What the user must still do in the client. Setup grants no trust. */
  nextStep: string;
  /** Why the client would skip hooks that are installed, as far as its files tell. */
  skipsHooks?(site: Site): string | undefined | Promise<string | undefined>;

  /** How to read the input of each tool that the guard knows. */
  tools: Record<string, (input: Fields) => ToolCall>;
  /** What comes before the name of one of fmg's MCP tools. */
  mcpPrefix: string;
  /** What an MCP request's `_meta`, or the server's environment, says of who calls. */
  callerOf?(meta: Fields): { callId?: string; session?: string; subagent?: string };
  /** The shell tool's field for the folder to run in. */
  workdirField?: string;
  /** The variable that holds the folder where the session began. */
  launchVariable?: string;
  /** Renames an event's fields to those that most clients use. */
  normalise?(event: Fields): Fields;
  /** Which of its events can carry text to the model, by phase. The first is assumed if an event has no name. */
  tellsAt: Partial<Record<Phase, string[]>>;
  tell(eventName: string, text: string): object;
  deny(reason: string): object;
}
