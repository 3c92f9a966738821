// The entry point of a thread that parses for reading_queue.ts. It answers in the order of asking, with null for a failure.
import { read, type Reading } from "./reading.ts";

const port = globalThis as unknown as { onmessage(event: { data: Reading }): void; postMessage(text: unknown): void };

let last = Promise.resolve();
port.onmessage = ({ data }) => {
  last = last.then(() => read(data)).catch(() => null).then((text) => port.postMessage(text));
};
