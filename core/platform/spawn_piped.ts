import { EventEmitter } from "node:events";
import { fs } from "./fs.ts";
import { spawn } from "./spawn.ts";

interface Output {
  on(event: "data", listener: (chunk: Buffer) => void): unknown;
}

/** The part of node:child_process's ChildProcess that feeding a program and collecting its output needs. */
export interface PipedProcess {
  spawnargs: string[];
  stdin: { write(data: string): unknown; end(data?: string | Uint8Array): unknown };
  stdout: Output;
  stderr: Output;
  on(event: "close", listener: (code: number | null) => void): unknown;
  on(event: "error", listener: (error: Error) => void): unknown;
  kill(): unknown;
}

interface BunProcess {
  stdin: { _getFd(): number; end(): unknown };
  stdout: AsyncIterable<Uint8Array>;
  stderr: AsyncIterable<Uint8Array>;
  exited: Promise<number>;
  exitCode: number | null;
  signalCode: string | null;
  kill(): void;
}

const bun = Reflect.get(globalThis, "Bun") as { spawn(argv: string[], options: object): BunProcess } | undefined;

/**
 * Starts a program with pipes. It may exit before it reads its input; its exit code then tells the story.
 * Bun's own call spares every hook and scan the loading of node:child_process and its streams, which takes 3 ms.
 */
export function spawnPiped(program: string, args: string[], env: Record<string, string | undefined>): PipedProcess {
  if (!bun) {
    const child = spawn(program, args, { env });
    child.stdin.on("error", () => {});
    return child;
  }
  const spawnargs = [program, ...args], [events, stdout, stderr] = [0, 1, 2].map(() => new EventEmitter());
  let child: BunProcess | undefined;
  (async () => {
    child = bun.spawn(spawnargs, { env, stdin: "pipe", stdout: "pipe", stderr: "pipe" });
    await Promise.all([forward(child.stdout, stdout!), forward(child.stderr, stderr!), child.exited]);
    return child.exitCode;
  })().then((code) => events!.emit("close", code), (error) => events!.emit("error", error));

  let sent: Promise<unknown> = Promise.resolve();
  const inTurn = (step: () => unknown) => sent = sent.then(step).catch(() => {});
  const write = (data: string | Uint8Array = "") => inTurn(() => child && feed(child, Buffer.from(data)));
  return Object.assign(events!, {
    spawnargs,
    stdin: {
      write,
      end(data?: string | Uint8Array) {
        write(data);
        inTurn(() => child?.stdin.end());
      },
    },
    stdout: stdout!,
    stderr: stderr!,
    kill: () => child?.kill(),
  });
}

/** Bun's pipes are sockets, and its own writer calls send(), which sandboxes such as Codex's refuse as network use. */
async function feed(child: BunProcess, bytes: Buffer): Promise<void> {
  // Once the program has gone, its descriptor may be another file's.
  for (let written = 0; written < bytes.length && child.exitCode === null && !child.signalCode;) {
    try {
      written += fs.writeSync(child.stdin._getFd(), bytes, written);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      await new Promise((resolve) => setTimeout(resolve, 1));
    }
  }
}

async function forward(chunks: AsyncIterable<Uint8Array>, to: EventEmitter): Promise<void> {
  for await (const chunk of chunks) to.emit("data", Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length));
}
