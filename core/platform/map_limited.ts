/** Like `Promise.all` over `items.map(work)`, with at most `limit` items under way at once. */
export async function mapLimited<Item, Result>(
  items: readonly Item[],
  limit: number,
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results = new Array<Result>(items.length);
  let next = 0;
  const worker = async () => {
    for (let index; (index = next++) < items.length;) results[index] = await work(items[index]!);
  };
  try {
    await Promise.all(Array.from({ length: Math.min(limit, items.length) }, worker));
  } finally {
    // After a failure, the other workers start nothing more.
    next = items.length;
  }
  return results;
}
