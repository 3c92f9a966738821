import { DOWNLOAD, UNKNOWN } from "../unknown_text.ts";
import { BUILTINS } from "./builtins.ts";
import { noteCheckoutChange } from "./checkout_changes.ts";
import { noteDatabaseTask } from "./database_tasks.ts";
import { DATABASE_CLIENTS } from "./databases.ts";
import { ELSEWHERE } from "./elsewhere.ts";
import { FILE_TOOLS } from "./file_tools.ts";
import { FINDERS } from "./finders.ts";
import { FMG } from "./fmg.ts";
import { GIT } from "./git.ts";
import { INTERPRETERS } from "./interpreters.ts";
import { NETWORK_TOOLS } from "./network_tools.ts";
import { PACKAGE_TOOLS } from "./package_tools.ts";
import { type Call, type Program, runsDownload, unknownOutput } from "./program.ts";
import { runAsScript, SHELLS } from "./shells.ts";
import { TEXT_TOOLS } from "./text_tools.ts";
import { toolFolder } from "./tool_folders.ts";
import { WRAPPERS } from "./wrappers.ts";

const PROGRAMS = new Map<string, Program>(
  [
    BUILTINS,
    DATABASE_CLIENTS,
    ELSEWHERE,
    FILE_TOOLS,
    FINDERS,
    FMG,
    GIT,
    INTERPRETERS,
    NETWORK_TOOLS,
    PACKAGE_TOOLS,
    SHELLS,
    TEXT_TOOLS,
    WRAPPERS,
  ].flatMap(Object.entries).flatMap(([names, program]) => names.split(" ").map((name: string) => [name, program])),
);

/** Records what a call would do, and gives what it would print. A program that is not known does nothing. */
export function runProgram(call: Call): string {
  const { path, name, args, input, shell } = call;
  if (path.startsWith(DOWNLOAD)) runsDownload(shell);
  // "python3.12", "mkfs.ext4" and "rimraf@5" are their plain names.
  const program = PROGRAMS.get(name) ?? PROGRAMS.get(name.replace(/(?<=[a-z])(\d[\d.]{0,8}|@.*)$|(?<=^mkfs)\..*/, ""));
  const unversioned = { ...call, name: name.replace(/@.*/, "") };
  noteDatabaseTask(unversioned);
  noteCheckoutChange(unversioned);
  if (args[0] === "--help" || args[0] === "--version") return `${UNKNOWN}\n`;
  return runAsScript(call) ?? program?.(call) ?? toolFolder(call) ?? unknownOutput(input);
}
