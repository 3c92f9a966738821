/**
 * A redirect would take the key and the code to a host that nobody chose. And Bun's own limit of five minutes would
 * override `llm.timeout_seconds`.
 */
const ALWAYS = { redirect: "manual", timeout: false } as const;

/** `fetch` that follows no redirect, and waits for as long as its caller does. */
export const fetchOnce =
  ((...[url, init]: Parameters<typeof fetch>) => fetch(url, { ...init, ...ALWAYS })) as typeof fetch;
