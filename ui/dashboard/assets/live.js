// @ts-check
/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
// Signs in, and from then on shows the view again whenever the server says that something has changed.
import { refresh, showConnection, showSignedOut, tellTimes } from "./screen.js";
import { follow, SignedOut, signIn } from "./server.js";

const FIRST_RETRY_MS = 250, LAST_RETRY_MS = 5000, TIMES_MS = 20_000;

/** After a refresh the page rests this many times as long as that took, so that a flood of changes cannot swamp it. */
const REST_RATIO = 2;

let stream = new AbortController(), isStale = false, isRefreshing = false;

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

async function catchUp() {
  isStale = true;
  if (isRefreshing) return;
  isRefreshing = true;
  while (isStale) {
    isStale = false;
    const started = performance.now();
    await refresh();
    await pause(REST_RATIO * (performance.now() - started));
  }
  isRefreshing = false;
}

/** A browser allows a server only six connections, so a tab that is out of sight gives its stream up. */
async function connect() {
  stream.abort();
  const { signal } = stream = new AbortController();
  for (let retry = FIRST_RETRY_MS; !signal.aborted && !document.hidden; retry = Math.min(2 * retry, LAST_RETRY_MS)) {
    try {
      await follow(() => (retry = FIRST_RETRY_MS, showConnection("Live"), catchUp()), signal);
      // The server is there but has no stream to give. The view says why.
      await refresh();
    } catch (error) {
      if (error instanceof SignedOut) return showSignedOut();
    }
    if (signal.aborted) return;
    showConnection("Reconnecting");
    await pause(retry);
  }
}

async function start() {
  await signIn();
  catchUp();
  await connect();
}

setInterval(tellTimes, TIMES_MS);
document.addEventListener("visibilitychange", connect);
addEventListener("storage", connect);
addEventListener("hashchange", () => location.hash.startsWith("#key=") && start());
start();
