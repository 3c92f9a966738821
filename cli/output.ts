import { fs } from "../core/platform/fs.ts";

/** Writes all of `text` at once. It avoids `process.stdout`, whose streams take milliseconds to load. */
function write(fd: 1 | 2, text: string): void {
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length;) {
    try {
      done += fs.writeSync(fd, bytes, done);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // The reader, such as `head`, has all that it wants.
      if (code === "EPIPE") process.exit(0);
      if (code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** Writes to standard output. */
export function print(text: string): void {
  write(1, text);
}

/** Writes to standard error. */
export function printError(text: string): void {
  write(2, text);
}

/** Whether a person is looking at that stream. */
export function isTerminal(fd: 0 | 1 | 2): boolean {
  return fs.fstatSync(fd).isCharacterDevice() && process.getBuiltinModule("node:tty").isatty(fd);
}

/** Shows a question on the terminal, and waits for one line in answer. */
export function readAnswer(question: string[]): string {
  printError(`\n${question.join("\n")}\n> `);
  const line = Buffer.alloc(4096);
  return line.toString("utf8", 0, fs.readSync(0, line));
}

/** The terminal's width, or infinity when output goes elsewhere. */
export function outputWidth(): number {
  return isTerminal(1) ? process.stdout.columns || 100 : Infinity;
}

/** A successful answer as the one line that scripts read. */
export function envelope(data: unknown): string {
  return `${JSON.stringify({ ok: true, data })}\n`;
}
