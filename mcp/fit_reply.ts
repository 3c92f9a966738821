/** Clients cut longer results, or swap them for a pointer to a file. */
const MOST_BYTES = 24_000;

/** A reply that fits, and for each list that was cut, how many items it lost. */
export interface Fitted {
  data: unknown;
  json: string;
  omitted: Record<string, number>;
}

/** Shortens a reply's lists and long texts, no more than it must. Lists keep their start, where the strongest are. */
export function fitReply(data: unknown): Fitted {
  let fitted: Fitted = { data, json: JSON.stringify(data), omitted: {} };
  for (let items = 64; Buffer.byteLength(fitted.json) > MOST_BYTES && items >= 1; items = Math.floor(items * 0.75)) {
    const omitted: Fitted["omitted"] = {}, cut = shorten(data, "", items, omitted);
    fitted = { data: cut, json: JSON.stringify(cut), omitted };
  }
  return fitted;
}

function shorten(value: unknown, path: string, items: number, omitted: Fitted["omitted"]): unknown {
  if (typeof value === "string") {
    const length = 500 + 200 * items;
    if (value.length <= length) return value;
    // A check's verdict is at the end of its output.
    return /std(out|err)$/.test(path) ? `…${value.slice(-length)}` : `${value.slice(0, length)}…`;
  }
  if (typeof value !== "object" || value === null) return value;
  // Objects that callers supplied can be as wide as any list.
  const entries = Object.entries(value), most = Array.isArray(value) ? items : Math.max(items, 40);
  if (entries.length > most) omitted[path || "items"] = (omitted[path || "items"] ?? 0) + entries.length - most;
  const kept = entries.slice(0, most);
  if (Array.isArray(value)) return kept.map(([, item]) => shorten(item, `${path}[]`, items, omitted));
  return Object.fromEntries(
    kept.map(([key, item]) => [key, shorten(item, path ? `${path}.${key}` : key, items, omitted)]),
  );
}
