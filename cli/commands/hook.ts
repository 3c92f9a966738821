import { type Phase, PHASES } from "../../core/clients/client.ts";
import { CLIENTS, findClient } from "../../core/clients/index.ts";
import { FmgError } from "../../core/fmg_error.ts";
import { command } from "../command.ts";
import { answerHook } from "../hook.ts";

const NAMES = CLIENTS.map(({ name }) => name).join(", ");

const SUMMARIES: Record<Phase, string> = {
  "session-start": "Register the session as an agent, and brief it",
  "pre-tool": "Guard and record a tool call",
  "post-tool": "Look for new conflicts, and pass on notices",
  "stop": "Look for conflicts that the last edits left",
};

/** `fmg hook`, for its help and its rarer spellings. Clients reach it by the shortcut in main.ts. */
export const commands = PHASES.map((phase) =>
  command({
    name: `hook ${phase}`,
    summary: SUMMARIES[phase],
    examples: [`fmg hook ${phase} --client claude < event.json`],
    flags: {
      client: ["--client <name>", `Whose event is on standard input: ${NAMES}`],
      if_set_up: ["--if-set-up", 'Do nothing unless "fmg setup" was run for that client in the repository'],
    },
    run({ client, if_set_up }, { session }) {
      const found = findClient(client as string | undefined);
      if (!found) {
        const fault = client === undefined ? "no client is named" : `"${client}" is not a client`;
        throw new FmgError("INVALID_INPUT", `Cannot run the hook: ${fault}. Give --client one of ${NAMES}.`);
      }
      process.chdir(session.options.cwd);
      return answerHook(phase, found, if_set_up === true);
    },
  })
);
