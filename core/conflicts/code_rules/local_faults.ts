// Faults inside a function that both sides edit. Facts leave locals out, so the merged file is parsed again.
import type { SyntaxNode } from "../../../wasm/syntax_node.ts";
import type { LocalFault, Project, SourceFile } from "../../symbols/language.ts";
import { languageOf } from "../../symbols/languages/index.ts";
import { memo } from "../../symbols/memo.ts";
import { parseSource } from "../../symbols/read_source.ts";
import { settle } from "../../symbols/settle.ts";
import type { SideAnalysis } from "../../symbols/side_analysis.ts";
import type { Break, Pair, PairCheck } from "./code_rule.ts";
import { editedByBoth } from "./shared_edit.ts";

/** A fault, with the lines of the merged file on which its name is written. */
interface Found extends Omit<LocalFault, "nodes"> {
  name: string;
  lines: string[];
}

const foundByPair = new WeakMap<Pair, Promise<[string, Found][]>>();

/** Both sides add the same local, case or key to one block. */
export const repeatedLocal: PairCheck = (pair) => breaksOf(pair, "repeated");

/** Each side removes some uses of a local and together they remove all, in a language where that is an error. */
export const unusedLocal: PairCheck = (pair) => breaksOf(pair, "unused");

async function breaksOf(pair: Pair, problem: LocalFault["problem"]): Promise<Break[]> {
  const { left, right } = pair;
  const found = (await memo(foundByPair, pair, () => newFaults(pair))).filter(([, one]) => one.problem === problem);
  return await settle(() =>
    found.map(([path, { what, name, lines }]): Break => {
      const spotOn = (side: SideAnalysis) => {
        const own = side.project.text(path)!.split("\n");
        return { side, project: side.project, path, line: Math.max(0, ...lines.map((line) => own.indexOf(line))) + 1 };
      };
      const [did, fix] = problem === "repeated"
        ? [`both add the ${what} \`${name}\` to one block of`, `use the \`${name}\` of ${left.name}, or change its own`]
        : [`together remove every use of the ${what} \`${name}\` in`, `drop \`${name}\` once the two are merged`];
      return {
        severity: "HIGH",
        scope: { kind: "symbol", key: name },
        spots: [spotOn(right), spotOn(left)],
        explanation: `${left.name} and ${right.name} ${did} ${path}, which is an error.`,
        suggestion: `${right.name} should ${fix}.`,
      };
    })
  );
}

/** By path, the faults that the merge has more of than either side. */
async function newFaults(pair: Pair): Promise<[string, Found][]> {
  const files = new Set(editedByBoth(pair).map(({ one }) => one.file).filter(({ language }) => language.localFaults));
  const found: [string, Found][] = [];
  for (const file of files) {
    const { resolver: { project }, conflicted } = await pair.merged();
    const faults = conflicted.has(file.path) ? [] : await faultsIn(file, project);
    if (faults.length === 0) continue;
    const sides = [await faultsIn(file, pair.left.project), await faultsIn(file, pair.right.project)];
    for (const fault of faults) {
      const countIn = (all: Found[]) => all.filter((one) => one.name === fault.name && one.what === fault.what).length;
      if (sides.every((side) => countIn(side) < countIn(faults))) found.push([file.path, fault]);
    }
  }
  return found;
}

async function faultsIn({ path, language }: SourceFile, project: Project): Promise<Found[]> {
  const source = await settle(() => project.file(path)?.facts.unreadable ? undefined : project.text(path));
  const tree = source && await parseSource(source, language, languageOf(path, source)!.grammar);
  if (!tree || tree.errors.length > 0) return [];
  const lineOf = ({ start }: SyntaxNode) => source.slice(source.lastIndexOf("\n", start) + 1).split("\n", 1)[0]!;
  const found: Found[] = [];
  tree.root.descend((node) => {
    for (const { nodes, ...fault } of language.localFaults!(node, tree.grammar)) {
      found.push({ ...fault, name: nodes[0]!.text, lines: nodes.map(lineOf) });
    }
  });
  return found;
}
