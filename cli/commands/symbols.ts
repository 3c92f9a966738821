import { findSymbols, listReferences, map, outlinePath, traceImpact } from "../../core/operations/symbols.ts";
import { type IndexedSymbol, outlineLine } from "../../core/symbols/index/file_summary.ts";
import { command, type Flag, type Invocation, type Typed } from "../command.ts";
import { count, indent, type Lines, paragraphs, table } from "../layout.ts";
import { exitOnSignal } from "../scan/exit_on_signal.ts";
import { progressBar } from "../scan/progress_bar.ts";
import { paint } from "../style.ts";

const NAME: Flag = ["<name>", "A symbol in any spelling: total, Cart.total, Cart::total or shop/Cart"];
const limit = (usual: number): Flag => ["--limit <n>", `List at most this many (default: ${usual})`];

/** `fmg symbols` and `fmg map`. */
export const commands = [
  command({
    name: "symbols find",
    summary: "Find definitions by name, or by part of one",
    examples: ["fmg symbols find PaymentService", "fmg symbols find Cart.total"],
    operation: findSymbols,
    flags: { name: NAME, limit: limit(50) },
    run,
    render: ({ symbols, total, did_you_mean }) => [
      table(
        ["SYMBOL", "KIND", "WHERE", "DECLARATION"],
        symbols.map(({ name, kind, file, line, signature }) => [name, kind, `${file}:${line}`, signature]),
      ),
      did_you_mean.length > 0 && `Did you mean ${did_you_mean.join(" or ")}?`,
      rest(symbols, total),
    ],
  }),
  command({
    name: "symbols refs",
    summary: "List the uses of a symbol",
    examples: ["fmg symbols refs Cart.total"],
    operation: listReferences,
    flags: { name: NAME, limit: limit(200) },
    run,
    render({ symbols, references, total }) {
      const uses = (heading: string, resolved: boolean) => {
        const rows = references.filter((use) => use.resolved === resolved);
        return rows.length > 0 &&
          table([heading, "IN", "SOURCE"], rows.map((use) => [`${use.file}:${use.line}`, use.within, use.source]));
      };
      const found = [uses("USED AT", true), uses("SAME NAME, TYPE UNKNOWN", false)];
      return paragraphs(subjects(symbols), total === 0 && "No uses.", ...found, rest(references, total));
    },
  }),
  command({
    name: "symbols outline",
    summary: "List the definitions in a file or folder",
    examples: ["fmg symbols outline src/cart.ts"],
    operation: outlinePath,
    flags: { path: ["<path>", "A file or folder"], limit: limit(1000) },
    run,
    render: ({ symbols, total, gaps }) => [
      total === 0 && "No definitions.",
      Array.from(
        Map.groupBy(symbols, ({ file }) => file),
        ([file, own]) => [paint("bold", file), own.map(outlineLine)],
      ),
      rest(symbols, total),
      gaps.map(({ path, reason }) => `${paint("yellow", "Incomplete:")} ${path}: ${reason}`),
    ],
  }),
  command({
    name: "symbols impact",
    summary: "List what depends on a symbol, and the tests that reach it",
    examples: ["fmg symbols impact Cart.total --depth 2"],
    operation: traceImpact,
    flags: { name: NAME, depth: ["--depth <n>", "How many steps to follow (default: 3)"], limit: limit(200) },
    run,
    render: ({ symbols, dependents, tests, complete, warnings }) =>
      paragraphs(
        subjects(symbols),
        dependents.length === 0 ? "No resolved use depends on it." : table(
          ["STEPS", "DEPENDENT", "USES", "WHERE"],
          dependents.map((
            { depth, name, via, file, line },
          ) => [`${depth}`, name || "(top level)", via, `${file}:${line}`]),
        ),
        tests.length > 0 && [`Reached by ${count(tests.length, "test file")}:`, indent(tests)],
        !complete && !warnings && paint("dim", "There are more; raise --limit."),
      ),
  }),
  command({
    name: "map",
    summary: "Outline the most used definitions within a token budget",
    examples: ["fmg map", "fmg map src/billing --tokens 500"],
    operation: map,
    flags: { path: ["[path]", "Only this folder"], tokens: ["--tokens <n>", "The budget (default: 2000)"] },
    run,
    render: ({ lines, symbols_total }) =>
      lines.length > 0 ? lines : symbols_total > 0 ? "Nothing fits; raise --tokens." : "No definitions.",
  }),
];

function run(typed: Typed, { perform }: Invocation): Promise<number> {
  exitOnSignal();
  return perform({ ...typed, progress: progressBar() });
}

function subjects(symbols: IndexedSymbol[]): Lines {
  return symbols.map(({ name, kind, file, line }) => `${paint("bold", name)}  ${kind}  ${file}:${line}`);
}

function rest(shown: unknown[], total: number): Lines {
  return total > shown.length && paint("dim", `${total - shown.length} more; raise --limit.`);
}
