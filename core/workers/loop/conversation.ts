import type { LanguageModelV4Message, LanguageModelV4Prompt, LanguageModelV4ToolCallPart } from "@ai-sdk/provider";
import { isFields } from "../../clients/dialect.ts";
import { type Outcome, shorten } from "../tools/toolbox.ts";
import type { Reply } from "./read_reply.ts";

/** Prose has about four bytes to a token, and code a little over three. */
export const BYTES_PER_TOKEN = 3;

/** About how many tokens a value takes in a prompt, erring high. */
export function tokensIn(value: unknown): number {
  return Math.ceil(Buffer.byteLength(JSON.stringify(value)) / BYTES_PER_TOKEN);
}

/** One job's messages. They only ever grow at the end, which keeps the provider's cache warm, until they are folded. */
export class Conversation {
  #opening: string;
  #steps: LanguageModelV4Message[] = [];
  readonly #journal: Outcome[] = [];

  constructor(readonly system: string, readonly task: string) {
    this.#opening = task;
  }

  get prompt(): LanguageModelV4Prompt {
    return [{ role: "system", content: this.system }, said(this.#opening), ...this.#steps];
  }

  /** Adds a reply, and what came of each of its tool calls. */
  addStep(reply: Reply, results: [LanguageModelV4ToolCallPart, Outcome][]): void {
    this.#journal.push(...results.map(([, outcome]) => outcome));
    this.#steps.push({
      role: "assistant",
      // Providers refuse a conversation in which a call's arguments are not an object.
      content: reply.parts.map((part) =>
        part.type !== "tool-call" || isFields(part.input) ? part : { ...part, input: {} }
      ),
    }, {
      role: "tool",
      content: results.map(([{ toolCallId, toolName }, { output, failed }]) => (
        { type: "tool-result", toolCallId, toolName, output: { type: failed ? "error-text" : "text", value: output } }
      )),
    });
  }

  /** Adds a word from fmg. */
  addNote(text: string): void {
    this.#steps.push(said(text));
  }

  /**
   * Keeps the prompt within `most` tokens, and says whether it could. A longer one starts again from the task and an
   * account of the work so far, because providers reject reasoning whose earlier messages were edited.
   */
  fit(most: number): boolean {
    if (tokensIn(this.prompt) <= most) return true;
    this.#steps = [];
    // Half of the free room stays free, so that the next fold is many steps away.
    const room = Math.floor((most - tokensIn([this.system, this.task])) / 2) - 100;
    this.#opening = room > 0 && this.#journal.length > 0 ? `${this.task}\n\n${this.#account(room)}` : this.task;
    return tokensIn(this.prompt) <= most;
  }

  /** The calls so far: the latest with their output, and earlier ones by name, as far as `room` tokens go. */
  #account(room: number): string {
    const entries: string[] = [];
    let left = room;
    for (const { label, output, failed } of this.#journal.toReversed()) {
      const line = `- ${label}${failed ? " (failed)" : ""}`, whole = `${line}\n${shorten(output, room)}`;
      const entry = left - tokensIn(whole) > room / 4 ? whole : line;
      if ((left -= tokensIn(entry)) < 0) break;
      entries.push(entry);
    }
    const heading = "You have started on this, and your changes are in the files. Go on from your latest tool calls:";
    return [heading, ...entries.reverse()].join("\n");
  }
}

function said(text: string): LanguageModelV4Message {
  return { role: "user", content: [{ type: "text", text }] };
}
