/** Where `fmg daemon` listens, and `fmg request` calls, unless they are told otherwise. */
export const DEFAULT_BIND = "127.0.0.1:47811";

/** Whether a URL's host name, as `URL` spells it, can only mean this machine. */
export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}
