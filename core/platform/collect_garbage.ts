const bun = Reflect.get(globalThis, "Bun") as { gc(wait: boolean): void } | undefined;

/** Frees memory now, where the runtime allows. Left alone, Bun lets its heap grow to several times what is in use. */
export function collectGarbage(): void {
  bun?.gc(true);
}
