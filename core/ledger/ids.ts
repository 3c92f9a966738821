/** A new id: its prefix and 32 hex digits. Ids are random, so that ledgers can be combined. */
export function newId(prefix: string): string {
  return `${prefix}_${crypto.randomUUID().replaceAll("-", "")}`;
}

/** An id as people see it. Every command takes it back, as long as it is unique. */
export function shortId(id: string): string {
  return id.slice(0, 12);
}
