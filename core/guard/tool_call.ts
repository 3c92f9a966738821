/** One file that a tool is about to create, change or delete. */
export interface FileWrite {
  /** Absolute, or from the working folder. */
  path: string;
  /** The new text, if known: the whole file, or with `replaces` only the part that is put in. */
  text?: string;
  /** For an edit of part of the file: the text that it takes out, which may be empty. */
  replaces?: string;
  deletes?: boolean;
}

/** What an agent is about to do, in no client's dialect. */
export type ToolCall =
  | { kind: "shell"; command: string }
  /** Also a search through contents, with its file filter, such as "*.ts", as `glob`. Listing names is "other". */
  | { kind: "read"; paths: string[]; glob?: string }
  | { kind: "write"; writes: FileWrite[] }
  | { kind: "other"; name: string };
