// Picks the entry point, and loads nothing else until it is needed.
const [first, ...rest] = process.argv.slice(2);

const shortcut = first === "__complete"
  ? await (await import("./cli/complete.ts")).complete(rest)
  : first === "hook"
  ? await (await import("./cli/hook.ts")).runPlainHook(rest)
  : undefined;
const exitCode = shortcut ?? await (await import("./cli/run.ts")).runCli(process.argv.slice(2));
if (exitCode !== null) process.exit(exitCode);
