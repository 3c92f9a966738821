import { FmgError } from "../fmg_error.ts";
import type { PipedProcess } from "../platform/spawn_piped.ts";
import { gitExit, startGit } from "./run_git.ts";

interface Answer {
  size: number;
  bytes: Buffer;
}

interface Request {
  wantsBytes: boolean;
  resolve(answer: Answer | null): void;
  reject(error: unknown): void;
}

const NEWLINE = 0x0a;

/** Reads objects through one long-lived `git cat-file`. Requests made together are sent together. */
export class ObjectReader {
  readonly #git: PipedProcess;
  readonly #exited: Promise<void>;
  #waiting: Request[] = [];
  #answered = 0;
  #unsent = "";
  #chunks: Buffer[] = [];
  #received = 0;
  /** How many bytes the next answer is known to need, so that a large one is joined only once. */
  #needed = 0;
  #failure: unknown;

  constructor(cwd: string, env: Record<string, string>) {
    this.#git = startGit(cwd, ["cat-file", "--batch-command"], env);
    this.#git.stdout.on("data", (chunk: Buffer) => this.#receive(chunk));
    this.#exited = gitExit(this.#git).then(
      () => this.#fail(new FmgError("GIT_ERROR", '"git cat-file" ended before it answered. Try again.')),
      (error) => this.#fail(error),
    );
  }

  /** An object's size without reading it, or null if this clone lacks it. */
  async size(id: string): Promise<number | null> {
    return (await this.#ask("info", id))?.size ?? null;
  }

  /** An object's bytes, or null if this clone lacks it. */
  async contents(id: string): Promise<Buffer | null> {
    return (await this.#ask("contents", id))?.bytes ?? null;
  }

  close(): Promise<void> {
    this.#git.stdin.end();
    return this.#exited;
  }

  #ask(command: "info" | "contents", id: string): Promise<Answer | null> {
    if (this.#failure) return Promise.reject(this.#failure);
    if (!this.#unsent) process.nextTick(() => this.#send());
    this.#unsent += `${command} ${id}\n`;
    return new Promise((resolve, reject) =>
      this.#waiting.push({ wantsBytes: command === "contents", resolve, reject })
    );
  }

  #send(): void {
    this.#git.stdin.write(this.#unsent);
    this.#unsent = "";
  }

  #receive(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#received += chunk.length;
    if (this.#received < this.#needed) return;
    let rest = this.#chunks.length === 1 ? chunk : Buffer.concat(this.#chunks);
    this.#needed = 0;
    for (let headerEnd; (headerEnd = rest.indexOf(NEWLINE)) >= 0;) {
      const request = this.#waiting[this.#answered]!;
      const sizeField = rest.toString("latin1", 0, headerEnd).split(" ")[2];
      const size = Number(sizeField);
      const end = headerEnd + 1 + (sizeField && request.wantsBytes ? size + 1 : 0);
      if (end > rest.length) {
        this.#needed = end;
        break;
      }
      request.resolve(sizeField ? { size, bytes: rest.subarray(headerEnd + 1, end - 1) } : null);
      this.#answered++;
      rest = rest.subarray(end);
    }
    this.#chunks = rest.length ? [rest] : [];
    this.#received = rest.length;
    if (this.#answered * 2 > this.#waiting.length) {
      this.#waiting = this.#waiting.slice(this.#answered);
      this.#answered = 0;
    }
  }

  #fail(error: unknown): void {
    this.#failure = error;
    for (const request of this.#waiting.splice(this.#answered)) request.reject(error);
  }
}
