// Each client's side of the conversation, written out apart from the product's dialects.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { FMG } from "../../harness.ts";

const context = (answer) => answer.hookSpecificOutput.additionalContext;
const permission = ({ hookSpecificOutput: { hookEventName, permissionDecision, permissionDecisionReason } }) =>
  hookEventName === "PreToolUse" && permissionDecision === "deny" && permissionDecisionReason;
const block = ({ decision, reason }) => decision === "block" && reason;
const EVENTS = {
  "session-start": "SessionStart",
  "pre-tool": "PreToolUse",
  "post-tool": "PostToolUse",
  "stop": "Stop",
};

/** `files` are from HOME: first the one with the MCP entry, then any other. */
export const SPEAKERS = {
  claude: {
    files: [".claude.json", "../repo/.claude/settings.local.json"],
    events: EVENTS,
    shell: (command) => ["Bash", { command }],
    write: (file_path, content) => ["Write", { file_path, content }],
    mcp: (tool, input) => [`mcp__fmg__${tool}`, input],
    context,
    denial: permission,
  },
  codex: {
    files: [".codex/config.toml", ".codex/hooks.json"],
    events: EVENTS,
    shell: (command) => ["Bash", { command }],
    write: (path, text) => [
      "apply_patch",
      { command: `*** Begin Patch\n*** Add File: ${path}\n${text.replace(/^/gm, "+")}\n*** End Patch` },
    ],
    mcp: (tool, input) => [`mcp__fmg__${tool}`, input],
    context,
    denial: permission,
  },
  cursor: {
    files: [".cursor/mcp.json", ".cursor/hooks.json"],
    events: { "session-start": "sessionStart", "pre-tool": "preToolUse", "post-tool": "postToolUse", "stop": "stop" },
    frame: (session, cwd) => ({ conversation_id: session, workspace_roots: [cwd], cursor_version: "3.0.0" }),
    shell: (command) => ["Shell", { command }],
    write: (file_path, content) => ["Write", { file_path, content }],
    mcp: (tool, input) => [`MCP:${tool}`, input],
    context: (answer) => answer.additional_context,
    denial: ({ permission, agent_message }) => permission === "deny" && agent_message,
  },
  gemini: {
    files: [".gemini/settings.json"],
    events: {
      "session-start": "BeforeAgent",
      "pre-tool": "BeforeTool",
      "post-tool": "AfterTool",
      "stop": "AfterAgent",
    },
    shell: (command) => ["run_shell_command", { command }],
    write: (file_path, content) => ["write_file", { file_path, content }],
    mcp: (tool, input) => [`mcp_fmg_${tool}`, input],
    context,
    denial: block,
  },
  opencode: {
    files: [".config/opencode/opencode.json"],
    events: {},
    shell: (command) => ["bash", { command }],
    write: (filePath, content) => ["write", { filePath, content }],
    mcp: (tool, input) => [`fmg_${tool}`, input],
    context,
    denial: block,
  },
};

/** A project in which {@link RENAMED} and {@link NEW_USE} merge, and break. */
export const SHOP = { "src/price.ts": "export function total(cents: number) {\n  return cents;\n}\n" };
export const RENAMED = ["src/price.ts", SHOP["src/price.ts"].replace("total", "sum")];
export const NEW_USE = ["src/checkout.ts", 'import { total } from "./price";\nexport const due = total(5);\n'];

/** One session of a client, which calls the hooks as that client would. `extra` goes into every event. */
export class ClientSession {
  constructor(client, place, { id = crypto.randomUUID(), flags = [], ...extra } = {}) {
    Object.assign(this, { client, place, id, flags, extra, speaker: SPEAKERS[client] });
  }

  event(phase, [tool_name, tool_input] = [], more = {}) {
    const frame = this.speaker.frame?.(this.id, this.place.path) ?? { session_id: this.id, cwd: this.place.path };
    return { ...frame, hook_event_name: this.speaker.events[phase], tool_name, tool_input, ...this.extra, ...more };
  }

  /** Gives a hook any input; gives `{stdout, stderr}`. */
  raw(phase, input) {
    const { code, ...output } = this.place.exec(FMG, ["hook", phase, "--client", this.client, ...this.flags], {
      input,
    });
    assert.equal(code, 0, output.stderr);
    return output;
  }

  /** The hook's answer, or undefined if it printed nothing. */
  answer(phase, call, more) {
    const { stdout, stderr } = this.raw(phase, JSON.stringify(this.event(phase, call, more)));
    assert.equal(stderr, "");
    assert.ok(Buffer.byteLength(stdout) <= 2048, `${Buffer.byteLength(stdout)} bytes`);
    return stdout ? JSON.parse(stdout) : undefined;
  }

  /** What the hook tells the model, or "". */
  hear(phase, call, more) {
    const answer = this.answer(phase, call, more);
    return answer ? this.speaker.context(answer) : "";
  }

  /** Starts, and learns its agent's id from the brief that it gives. */
  start(more) {
    const brief = this.hear("session-start", [], more);
    this.agent ??= /You are agent (agt_\w+)/.exec(brief)?.[1];
    return brief;
  }

  /** Writes a file between the two hooks, and gives all that they told. */
  edit(path, text) {
    const call = this.speaker.write(join(this.place.path, path), text), before = this.hear("pre-tool", call);
    this.place.write({ [path]: text });
    return before + this.hear("post-tool", call);
  }

  /** Reports a shell command that has written `files`. Nothing is run. */
  ran(command = "ls", files = {}) {
    this.place.write(files);
    return this.hear("post-tool", this.speaker.shell(command));
  }
}

/** Every file and folder below a sandbox with its bytes and mode, leaving out fmg's state and Git's own. */
export function everything(sandbox) {
  const paths = fs.readdirSync(sandbox.path, { recursive: true })
    .filter((path) => !/^bin|\.git\/(?!info)/.test(path)).sort();
  return Object.fromEntries(paths.map((path) => {
    const full = join(sandbox.path, path), stat = fs.lstatSync(full);
    return [path, `${stat.mode.toString(8)} ${stat.isFile() ? fs.readFileSync(full, "latin1") : ""}`];
  }));
}
