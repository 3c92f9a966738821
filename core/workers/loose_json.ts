// Reading the JSON that clients and servers stream. Their next release may leave any field out.
import type { Fields } from "../clients/client.ts";
import { isFields } from "../clients/dialect.ts";

/** The value that `text` spells, or undefined if it is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The object at a path of field names, or an empty one. */
export function fieldsAt(value: unknown, ...path: string[]): Fields {
  const found = path.reduce((inner, name) => isFields(inner) ? inner[name] : undefined, value);
  return isFields(found) ? found : {};
}

/** A count that was reported, or 0. */
export function countOf(value: unknown): number {
  return typeof value === "number" && value > 0 ? value : 0;
}

/** Turns a stream's chunks into lines. */
export class LineSplitter {
  readonly #decoder = new TextDecoder();
  #unfinished = "";

  /** The lines that this chunk completes, less blank ones. */
  take(chunk: Uint8Array): string[] {
    const lines = this.#decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = this.#unfinished + lines[0];
    this.#unfinished = lines.pop()!;
    return lines.filter((line) => line.trim());
  }
}

/** Gives a function that takes a stream's chunks, and passes on each line that is a JSON object. */
export function jsonLines(onObject: (object: Fields) => void): (chunk: Uint8Array) => void {
  const splitter = new LineSplitter();
  return (chunk) => splitter.take(chunk).map(parseJson).filter(isFields).forEach((object) => onObject(object));
}
