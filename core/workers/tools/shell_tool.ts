import * as v from "valibot";
import { integer, text } from "../../fields.ts";
import { findProgram } from "../../platform/find_program.ts";
import { runCommand } from "../../platform/run_command.ts";
import { shellEnvironment } from "../../stack/python_environment.ts";
import { withheldVariables, without } from "../secret_variables.ts";
import { WORKER_VARIABLE } from "../worker.ts";
import { modelTool } from "./model_tool.ts";

/** Runs a command line in the worktree. */
export const SHELL_TOOL = modelTool({
  name: "shell",
  needs: "shell",
  description: "Run a command line in the project's top folder, with no input, and get the end of its output. " +
    "Whatever it starts is stopped when it ends. `timeout_seconds` is 120 by default and 600 at most.",
  input: { command: text(100_000), timeout_seconds: v.optional(integer(1, 600)) },
  call: ({ command }) => ({ kind: "shell", command }),
  async run({ command, timeout_seconds = 120 }, { root, guard, signal }) {
    const argv = [findProgram("bash", root) ?? "/bin/sh", "-c", "--", command];
    const env = {
      ...shellEnvironment(root),
      ...without(withheldVariables(guard.workspace.config)),
      [WORKER_VARIABLE]: "1",
      NO_COLOR: "1",
      GIT_EDITOR: "true",
      GIT_TERMINAL_PROMPT: "0",
    };
    const result = await runCommand(argv, { cwd: root, timeoutSeconds: timeout_seconds, signal, env });
    return [`Exit code: ${result.exit_code ?? "none"}`, result.stdout, result.stderr].filter(Boolean).join("\n");
  },
});
