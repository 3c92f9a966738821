/** Accepted work, as far as its place in the queue depends on it. */
export interface Waiting {
  id: string;
  /** The unlanded work that must land first, by the same kind of id. */
  after: string[];
}

/** The order to land in, and for what cannot land yet, the work that it waits for. */
export interface QueuePlan<Item> {
  order: Item[];
  blocked: { item: Item; by: string }[];
}

/**
 * Orders `wanted` and whatever they need. `accepted` is in the order of acceptance, which holds wherever no dependency
 * says otherwise. Work that needs something not in `accepted` is blocked, and so is all that needs it.
 */
export function planQueue<Item extends Waiting>(accepted: Item[], wanted: string[]): QueuePlan<Item> {
  const byId = new Map(accepted.map((item) => [item.id, item])), plan: QueuePlan<Item> = { order: [], blocked: [] };
  const canLand = new Map<string, boolean>();
  function visit(id: string): boolean {
    const item = byId.get(id);
    if (!item || canLand.has(id)) return canLand.get(id) ?? false;
    canLand.set(id, false);
    const [by] = item.after.filter((needed) => !visit(needed));
    if (by === undefined) plan.order.push(item);
    else plan.blocked.push({ item, by });
    canLand.set(id, by === undefined);
    return by === undefined;
  }
  for (const { id } of accepted) if (wanted.includes(id)) visit(id);
  return plan;
}

/**
 * Finds how much of a batch can land, given a test of its first n items. The whole is tried first. Otherwise the
 * answer is an n that passed, or 0, where n + 1 failed.
 */
export async function longestPassing(size: number, passes: (count: number) => Promise<boolean>): Promise<number> {
  if (await passes(size)) return size;
  let good = 0, bad = size;
  while (bad - good > 1) {
    const middle = (good + bad) >> 1;
    if (await passes(middle)) good = middle;
    else bad = middle;
  }
  return good;
}
