/** `fetch` that follows no redirect, which would take the key and the code to a host that nobody chose. */
export const fetchOnce =
  ((...[url, init]: Parameters<typeof fetch>) => fetch(url, { ...init, redirect: "manual" })) as typeof fetch;
