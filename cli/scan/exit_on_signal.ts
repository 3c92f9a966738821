/** Turns Ctrl-C and its kin into an ordinary exit, so that temporary objects are removed. */
export function exitOnSignal(): void {
  for (const [signal, number] of [["SIGHUP", 1], ["SIGINT", 2], ["SIGTERM", 15]] as const) {
    process.once(signal, () => process.exit(128 + number));
  }
}
