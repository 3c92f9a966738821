/** A command line read the way getopt does: short flags cluster, and flags may follow operands. */
export class Arguments {
  readonly operands: string[] = [];
  /** The operands after "--", which `operands` holds too. */
  readonly afterDashes: string[] = [];
  readonly #flags: { name: string; value?: string }[] = [];

  /**
   * `valued` lists the flags that take a value, with spaces between. With `flagsFirst`, the first operand ends the
   * flags, as for a program that runs another.
   */
  constructor(args: string[], valued = "", { flagsFirst = false } = {}) {
    const takesValue = new Set(valued.split(" "));
    let dashes = false;
    for (let index = 0; index < args.length; index++) {
      const arg = args[index]!;
      if (dashes) this.afterDashes.push(arg);
      if (dashes || flagsFirst && this.operands.length > 0 || !/^-./.test(arg)) this.operands.push(arg);
      else if (arg === "--") dashes = true;
      else if (takesValue.has(arg)) this.#flags.push({ name: arg, value: args[++index] });
      else if (arg.startsWith("--")) {
        const [name = "", ...value] = arg.split("=");
        this.#flags.push({ name, value: value.length > 0 ? value.join("=") : undefined });
      } else {
        for (let letter = 1; letter < Math.min(arg.length, 32); letter++) {
          const name = `-${arg[letter]}`,
            value = takesValue.has(name) ? arg.slice(letter + 1) || args[++index] : undefined;
          this.#flags.push({ name, value });
          if (value !== undefined) break;
        }
      }
    }
  }

  /** Whether any of these flags is given. A long one may be cut short. */
  has(names: string): boolean {
    const wanted = names.split(" ");
    return this.#flags.some(({ name }) =>
      wanted.some((full) => name.length > 2 ? full.startsWith(name) : full === name)
    );
  }

  /** The values given to any of these flags. */
  values(names: string): string[] {
    const wanted = names.split(" ");
    return this.#flags.flatMap(({ name, value }) => value !== undefined && wanted.includes(name) ? [value] : []);
  }

  /** The last of them. */
  value(names: string): string | undefined {
    return this.values(names).at(-1);
  }
}
