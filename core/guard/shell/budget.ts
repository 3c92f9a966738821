/** Thrown when a command passes a limit. Its message completes "The command …". */
export class OverBudget extends Error {}

const MOST_STEPS = 50_000, DEEPEST_NESTING = 200, MOST_CHARACTERS = 32 << 20;

/** Bounds the work on one command line, which loops, variables and nested scripts could otherwise multiply. */
export class Budget {
  steps = 0;
  /** How many commands have been followed. */
  commands = 0;
  #depth = 0;
  #characters = 0;

  step(count = 1): void {
    this.steps += count;
    if (this.steps > MOST_STEPS) throw new OverBudget(`takes over ${MOST_STEPS} steps to follow`);
  }

  /** Counts text that is about to be copied or scanned, and gives it back. */
  charge(text: string): string {
    this.#characters += text.length + 1;
    if (this.#characters > MOST_CHARACTERS) throw new OverBudget("expands to over 32 MiB");
    return text;
  }

  /** Runs one step that may hold others. */
  nested<Result>(work: () => Result): Result {
    this.step();
    if (++this.#depth > DEEPEST_NESTING) throw new OverBudget("is nested too deeply");
    const result = work();
    this.#depth--;
    return result;
  }
}
