/** The command that starts this program again: its own executable or, from source, Deno with the entry point. */
export function selfCommand(): string[] {
  const deno = Reflect.get(globalThis, "Deno") as { build: { standalone: boolean }; mainModule: string } | undefined;
  if (!deno || deno.build.standalone) return [process.execPath];
  return [process.execPath, "run", "--allow-all", "--quiet", deno.mainModule];
}
