import { fetchOnce } from "../../workers/models/fetch_once.ts";
import { pause } from "../../workers/pause.ts";

const PROBE_MS = 15_000, MOST_REDIRECTS = 5, FIRST_PAUSE_MS = 100, LONGEST_PAUSE_MS = 2000;

/** A server that answers once and falls over is not healthy. */
const PASSES_IN_A_ROW = 2, SETTLING_MS = 500;

const LOOPBACK = /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)$/;

/** Bun would send even a loopback address to HTTP_PROXY, which would then ask its own machine. */
const DIRECT: object = { proxy: false };

/** One request to the health URL. */
export interface Probe {
  healthy: boolean;
  /** The HTTP status, or null if no answer came. */
  status: number | null;
  latency_ms: number;
  problem?: string;
}

/** The last request of a wait, and how many there were. */
export type Health = Probe & { attempts: number };

/** Asks once. Only a 2xx status is healthy. A redirect is followed within the same origin, which is the trusted one. */
export async function probe(url: string, stop?: AbortSignal, timeoutMs = PROBE_MS): Promise<Probe> {
  const started = performance.now(), timeout = AbortSignal.timeout(Math.ceil(timeoutMs));
  const signal = AbortSignal.any([timeout, ...stop ? [stop] : []]);
  const result = (status: number | null, problem?: string): Probe => (
    { healthy: !problem, status, latency_ms: Math.round((performance.now() - started) * 10) / 10, problem }
  );
  try {
    for (let address = new URL(url), redirects = 0;; redirects++) {
      // A connection that is kept would go on reaching the old server, and a cache would speak for it.
      const headers = { "connection": "close", "cache-control": "no-cache" };
      const response = await fetchOnce(address, { signal, headers, ...LOOPBACK.test(address.hostname) && DIRECT }),
        { status } = response;
      await response.body?.cancel();
      const location = status >= 300 && status < 400 && response.headers.get("location");
      if (!location) return result(status, response.ok ? undefined : `status ${status}`);
      const next = new URL(location, address);
      if (next.origin !== address.origin) {
        return result(status, `it redirects to ${next.origin}, which is not followed`);
      }
      if (redirects === MOST_REDIRECTS) return result(status, "it redirects in a loop");
      address = next;
    }
  } catch (error) {
    stop?.throwIfAborted();
    const { message, code } = error as NodeJS.ErrnoException;
    return result(null, timeout.aborted ? `no answer in ${Math.round(timeoutMs / 1000)} s` : code ?? message);
  }
}

/** Asks until the service is healthy, or `seconds` have passed. */
export async function awaitHealth(url: string, seconds: number, stop?: AbortSignal): Promise<Health> {
  const deadline = performance.now() + seconds * 1000, left = () => deadline - performance.now();
  for (let attempts = 1, passes = 0, wait = FIRST_PAUSE_MS;; attempts++) {
    const last = await probe(url, stop, passes > 0 ? PROBE_MS : Math.min(PROBE_MS, Math.max(1000, left())));
    passes = last.healthy ? passes + 1 : 0;
    if (passes === PASSES_IN_A_ROW || passes === 0 && left() <= 0) return { ...last, attempts };
    await pause(passes > 0 ? SETTLING_MS : Math.min(wait, left()), stop);
    wait = Math.min(wait * 2, LONGEST_PAUSE_MS);
  }
}
