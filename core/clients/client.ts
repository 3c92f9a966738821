import type { ToolCall } from "../guard/tool_call.ts";
import type { Tool } from "../workers/worker.ts";

/** The moments at which a client calls fmg. */
export const PHASES = ["session-start", "pre-tool", "post-tool", "stop"] as const;

/** One of {@link PHASES}. */
export type Phase = typeof PHASES[number];

/** A JSON object that a client sent. */
export type Fields = Record<string, unknown>;

/** What setup installs from the project's team. Each is any number of files. */
export type TeamPart = "commands" | "subagents" | "skills";

/** What setup installs for a client. */
export type Part = "skill" | "mcp" | "hooks" | TeamPart;

/** A command, in no client's form. */
export interface CommandText {
  /** Such as "forge" or "sdd.specify". */
  name: string;
  description: string;
  /** What may follow the name. */
  hint?: string;
  text: string;
}

/** A role, in no client's form. */
export interface Subagent {
  name: string;
  description: string;
  prompt: string;
  /** A tier, or a model's id. */
  model: string;
  tools: readonly Tool[];
}

/** A file of a client's, from the top of a checkout. */
export interface ClientFile {
  path: string;
  text: string;
}

/** One thing that setup puts into one of a client's files. */
export interface Entry {
  part: Part;
  path: string;
  /** "file" is a whole file, "line" and "block" lines of one, "json" and "toml" a key, and "hook" a JSON list's item. */
  format: "file" | "line" | "block" | "json" | "toml" | "hook";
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
  /** The folder of its user's own settings. */
  userFolder(site: Site): string;

  /** Its skills folder in a checkout. */
  skills: string;
  /** What its user types to run the command of that name. */
  typed(name: string): string;
  command(command: CommandText): ClientFile;
  /** It must allow no more than the role's tools, and grant nothing that the user's own settings would ask about. */
  subagent(subagent: Subagent): ClientFile;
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
