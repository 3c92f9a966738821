/** @jsxImportSource hono/jsx */
import { stripVTControlCharacters } from "node:util";
import type { ExcerptLine } from "../../../core/overview/code_excerpt.ts";
import type { CommandResult } from "../../../core/platform/run_command.ts";
import { harmless } from "../../../core/harmless.ts";
import { commandLine } from "../../../core/command_line.ts";
import { Icon } from "./icon.tsx";

const SIGNS = { same: " ", added: "+", removed: "−", gap: "" };

/** Lines of a file, with what was added and removed. */
export function Lines({ lines, label }: { lines: ExcerptLine[]; label: string }) {
  return (
    <div class="lines" tabindex={0} role="group" aria-label={label}>
      {lines.map(({ kind, number, text, focus }, at) => (
        <div key={at} class={focus ? `line ${kind} focus` : `line ${kind}`}>
          <span class="line-number">{kind === "gap" ? "⋯" : number}</span>
          <span class="sign">{SIGNS[kind]}</span>
          <code>{harmless(text)}</code>
        </div>
      ))}
    </div>
  );
}

/** A program and its arguments, as they would be typed. */
export function CommandLine({ argv }: { argv: string[] }) {
  return <code>{harmless(commandLine(argv))}</code>;
}

/** One run of a check, which opens to its output. A failed one starts open. */
export function CheckRun(
  { id, name, run }: { id: string; name: string | null; run: CommandResult & { command: string[]; passed: boolean } },
) {
  const { passed, exit_code, duration_ms, stdout, stderr } = run;
  const output = stripVTControlCharacters([stdout.trimEnd(), stderr.trimEnd()].filter(Boolean).join("\n"));
  return (
    <details class="run" id={id} open={!passed}>
      <summary>
        <span class={passed ? "green-text" : "red-text"}>
          <Icon name={passed ? "check" : "cross"} />
        </span>
        <strong>{name ?? "command"}</strong>
        <CommandLine argv={run.command} />
        <span class="row-end">
          {passed ? "passed" : exit_code === null ? "did not finish" : `exit ${exit_code}`} in{" "}
          {duration_ms < 1000 ? `${duration_ms} ms` : `${(duration_ms / 1000).toFixed(1)} s`}
        </span>
      </summary>
      <pre class="output" tabindex={0}>{output || "It printed nothing."}</pre>
    </details>
  );
}
