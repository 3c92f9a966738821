import { isTerminal, printError } from "../output.ts";

const WIDTH = 30;
const REDRAW_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

/** Shows indexing on standard error, if that is a terminal. It appears only once the work is slow, and is erased. */
export function progressBar(): ((done: number, total: number) => void) | undefined {
  if (process.env.TERM === "dumb" || !isTerminal(2)) return undefined;
  let drawnAt = Date.now(), isShown = false;
  return (done, total) => {
    if (done === total) return isShown ? printError(CLEAR_LINE) : undefined;
    if (Date.now() - drawnAt < REDRAW_MS) return;
    [drawnAt, isShown] = [Date.now(), true];
    const bar = "#".repeat(WIDTH * done / total).padEnd(WIDTH, "-");
    printError(`${CLEAR_LINE}Indexing [${bar}] ${done}/${total} files`);
  };
}
