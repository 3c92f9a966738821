import { join } from "node:path";
import { gitRecords, gitText } from "../../git/run_git.ts";
import { fs } from "../../platform/fs.ts";
import { isTestPath } from "../../symbols/paths.ts";

/** A line of code in a test file. */
export interface TestLine {
  file: string;
  line: number;
  text: string;
  skipped: boolean;
}

const COMMENT = /^\s*(\/\/|\/?\*|#|--)/;
const ATTRIBUTE = /^\s*(@|#\[)/;
const SKIPS =
  /\b(it|test|describe)\.(skip|todo|ignore)\b|\bx(it|test)\(|\b(skip|todo|ignore): true|@(\w+\.)*(skip|xfail|Disabled|Ignore)\b|#\[ignore/;

/** Matches a criterion's id as test names spell it: AC-001, ac_001 or TestAC1, but not AC-0012 or mac1. */
export function spellingsOf(id: string): RegExp {
  const [upper, ...numbers] = id.split("-") as [string, ...string[]];
  const lower = upper.toLowerCase(), capitalised = upper[0] + lower.slice(1);
  const prefix = `(?<![A-Z])(?:${upper}|${capitalised})|(?<![A-Za-z\\d])${lower}`;
  return new RegExp(`(?:${prefix})[-_ ]?${numbers.map((number) => `0*${Number(number)}`).join("[-_]")}(?!\\d|-\\d)`);
}

/** The lines of code that a clean checkout has added to test files since `base`. */
export async function addedTestLines(root: string, base: string): Promise<TestLine[]> {
  const diff = ["diff-tree", "-r", "--no-renames", "--diff-filter=d", base, "HEAD"], added: TestLine[] = [];
  for (const file of (await gitRecords(root, [...diff, "-z", "--name-only"])).filter(mayHoldTests)) {
    if (!fs.lstatSync(join(root, file)).isFile()) continue;
    const lines = fs.readFileSync(join(root, file), "utf8").split("\n");
    for (const line of addedNumbers(await gitText(root, [...diff, "-U0", "--", file]))) {
      const text = lines[line - 1]!, above = lines[line - 2] ?? "";
      if (COMMENT.test(text) || file.endsWith(".rs") && !/\bfn\s/.test(text)) continue;
      added.push({ file, line, text, skipped: SKIPS.test(text) || ATTRIBUTE.test(above) && SKIPS.test(above) });
    }
  }
  return added;
}

/** Rust keeps tests beside the code. */
function mayHoldTests(file: string): boolean {
  if (/^\.sdd\/|\.(md|txt|rst|json|lock|snap)$/i.test(file)) return false;
  return isTestPath(file) || /(^|\/)tests?\.\w+$|\.rs$/.test(file);
}

/** The numbers of the lines that a patch without context adds. */
function addedNumbers(patch: string): number[] {
  return [...patch.matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))?/gm)]
    .flatMap(([, start, count = 1]) => Array.from({ length: Number(count) }, (_, offset) => Number(start) + offset));
}
