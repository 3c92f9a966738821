// @ts-check
// Everything that the page says to its server.

const KEY = "fmg-key";

/** The server does not know this browser. */
export class SignedOut extends Error {}

/**
 * Calls the server as the operator. The key is read each time, since a newer tab may have signed in again.
 * @param {string} path
 * @param {RequestInit} [options]
 */
export async function call(path, options = {}) {
  const key = localStorage.getItem(KEY);
  const response = key && await fetch(path, { ...options, headers: { Authorization: `Bearer ${key}` } });
  if (!response || response.status === 401) throw new SignedOut("You are no longer signed in.");
  return response;
}

/** Trades the secret in the link for the key, and keeps the secret out of the address bar and the history. */
export async function signIn() {
  const secret = /^#key=(\w+)$/.exec(location.hash)?.[1];
  if (!secret) return;
  history.replaceState(null, "", location.pathname + location.search);
  const reply = await (await fetch("/ui/sign-in", { method: "POST", body: JSON.stringify({ secret }) })).json();
  if (reply.ok) localStorage.setItem(KEY, reply.data.key);
}

/**
 * Reports every change until the stream breaks or is aborted. Its first message counts as one, so whatever happened
 * while there was no stream is not missed. EventSource cannot send the key.
 * @param {() => void} onChange
 * @param {AbortSignal} signal
 */
export async function follow(onChange, signal) {
  const response = await call("/v1/events/stream", { signal });
  if (!response.ok || !response.body) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let part; !(part = await reader.read()).done;) if (part.value !== ":\n\n") onChange();
}
