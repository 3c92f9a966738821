/** A 32-bit FNV-1a hash of part of a text that ignores spacing, so that layout and line endings change nothing. */
export function hashText(text: string, start = 0, end = text.length, seed = 0x811c9dc5 | 0): number {
  let hash = seed;
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code > 32) hash = Math.imul(hash ^ code, 0x01000193);
  }
  return hash;
}
