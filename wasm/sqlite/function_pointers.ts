/** A JavaScript function for C to call: its parameters ("i" is 32 bits, "j" is 64) and its body, which returns an int. */
export type Callback = [parameters: string, body: (...values: never[]) => number];

const I32 = 0x7f, I64 = 0x7e, FUNCTION_TYPE = 0x60, FUNCTION_KIND = 0;
const HEADER = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const TYPE_SECTION = 1, IMPORT_SECTION = 2, EXPORT_SECTION = 7;

/**
 * Makes C function pointers. A table holds only WebAssembly functions, so the callbacks pass through a small module
 * that imports each one and exports it again.
 */
export function functionPointers<Name extends string>(
  table: WebAssembly.Table,
  callbacks: Record<Name, Callback>,
): Record<Name, number> {
  const entries = Object.entries<Callback>(callbacks);
  const types = entries.map(([, [parameters]]) => [
    FUNCTION_TYPE,
    ...sized([...parameters].map((parameter) => parameter === "j" ? I64 : I32)),
    ...sized([I32]),
  ]);
  const exports = entries.map(([name], index) => [...sized([...Buffer.from(name)]), FUNCTION_KIND, index]);
  // An import is an export's name and index (here of its type), after the name of its module (here empty).
  const imports = exports.map((entry) => [...sized([]), ...entry]);
  const module = new WebAssembly.Module(Uint8Array.from([
    ...HEADER,
    ...section(TYPE_SECTION, types),
    ...section(IMPORT_SECTION, imports),
    ...section(EXPORT_SECTION, exports),
  ]));
  const bodies = Object.fromEntries(entries.map(([name, [, body]]) => [name, body]));
  const exported = new WebAssembly.Instance(module, { "": bodies }).exports;
  const first = table.grow(entries.length);
  entries.forEach(([name], index) => table.set(first + index, exported[name] as () => number));
  return Object.fromEntries(entries.map(([name], index) => [name, first + index])) as Record<Name, number>;
}

function section(id: number, items: number[][]): number[] {
  return [id, ...sized([items.length, ...items.flat()])];
}

/** Prefixes bytes with their count, as two bytes of LEB128. */
function sized(bytes: number[]): number[] {
  return [bytes.length & 0x7f | 0x80, bytes.length >> 7, ...bytes];
}
