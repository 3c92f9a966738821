import type { Fields } from "../../clients/client.ts";
import { isFields } from "../../clients/dialect.ts";
import { parseJson } from "../parse_json.ts";

/** Gives a function that takes a stream's chunks, and passes on each line that is a JSON object. */
export function jsonLines(onObject: (object: Fields) => void): (chunk: Uint8Array) => void {
  const decoder = new TextDecoder();
  let unfinished = "";
  return (chunk) => {
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop()!;
    for (const value of lines.map(parseJson)) if (isFields(value)) onObject(value);
  };
}

/** The object at a path of field names, or an empty one. A client's next release may leave any of them out. */
export function fieldsAt(value: unknown, ...path: string[]): Fields {
  const found = path.reduce((inner, name) => isFields(inner) ? inner[name] : undefined, value);
  return isFields(found) ? found : {};
}

/** A count that a client reported, or 0. */
export function countOf(value: unknown): number {
  return typeof value === "number" && value > 0 ? value : 0;
}
