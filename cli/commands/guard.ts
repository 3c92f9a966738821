import { explainGuard } from "../../core/operations/guard.ts";
import { command } from "../command.ts";
import { paint } from "../style.ts";

/** `fmg guard`. */
export const commands = [
  command({
    name: "guard explain",
    summary: "Show whether an agent may run a command, or read or write a file. Nothing is run",
    examples: [
      "fmg guard explain 'git push --force origin main'",
      "fmg guard explain --read .env",
      "fmg guard explain --role reviewer --write src/app.ts",
    ],
    operation: explainGuard,
    flags: {
      command: ["[command]", "A shell command, in single quotes"],
      read: ["--read <path>", "A file to read instead"],
      write: ["--write <path>", "A file to write instead"],
      text: ["--text <text>", "What would be written to it"],
      role: ["--role <role>", "The kind of agent that asks, such as reviewer"],
    },
    render: ({ denial }) =>
      denial
        ? [`${paint("red", "Denied")} by ${denial.rule}: ${denial.reason}`, `Instead: ${denial.alternative}`]
        : `${paint("green", "Passes")}. The client's own permission prompt still applies.`,
  }),
];
