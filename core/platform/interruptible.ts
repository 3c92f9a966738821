const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs work that must clear up and say how far it got. Ctrl-C and its kin abort its signal; a second one ends fmg. */
export async function interruptible<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  const release = () => SIGNALS.forEach((signal) => process.off(signal, abort));
  const abort = () => (release(), controller.abort());
  for (const signal of SIGNALS) process.on(signal, abort);
  try {
    return await work(controller.signal);
  } finally {
    release();
  }
}
