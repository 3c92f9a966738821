// Measures recall on real code: deno run -A tests/bench/seeded_breaks.ts COUNT REPOSITORY...
// A real use of a symbol is taken out of the project to make the base. One side puts it back, and the other renames
// the symbol everywhere or gives it another required parameter. Uses are picked by spelling alone, among names of
// several words that the project defines once, so the choice owes nothing to fmg's resolution.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { findBreaks } from "../../core/conflicts/find_breaks.ts";
import { type Definition, isCallable, isForwarding } from "../../core/symbols/facts.ts";
import { FactsSource } from "../../core/symbols/facts_source.ts";
import { parseSource } from "../../core/symbols/read_source.ts";
import { hashText } from "../../core/symbols/hash_text.ts";
import { languageFamilyOf, languageOf } from "../../core/symbols/languages/index.ts";
import { type Files, memoryMerge } from "../fixtures/merge_cases/memory_merge.ts";

interface Seed {
  definition: Definition;
  home: string;
  use: { path: string; start: number; isCall: boolean };
}

const EXTRA_PARAMETER: Record<string, string> = {
  typescript: "extra: number",
  tsx: "extra: number",
  javascript: "{ extra }",
  python: "extra",
  go: "extra int",
  rust: "extra: u8",
  java: "int extra",
  c: "int extra",
  cpp: "int extra",
  csharp: "int extra",
  kotlin: "extra: Int",
  php: "$extra",
  ruby: "extra",
};

function readFiles(repository: string): Files {
  const folder = mkdtempSync(join(tmpdir(), "fmg-seeds-"));
  const archive = spawnSync("git", ["archive", "HEAD"], { cwd: repository, maxBuffer: 1 << 30 }).stdout;
  spawnSync("tar", ["-x"], { cwd: folder, input: archive });
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(folder, join(parentPath, name)))
    .filter((path) => languageOf(path) || /\.(json|toml|mod|xml|gradle|yaml|kts|csproj|props|gemspec)$/.test(path));
  const files = Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path), "utf8")]));
  rmSync(folder, { recursive: true });
  return files;
}

async function findSeeds(files: Files): Promise<Seed[]> {
  const definitions = new Map<string, { definition: Definition; home: string }[]>();
  const uses = new Map<string, Seed["use"][]>();
  const add = <T>(table: Map<string, T[]>, key: string, item: T) =>
    table.get(key)?.push(item) ?? table.set(key, [item]);
  for (const [path, text] of Object.entries(files)) {
    const known = text.length < 300_000 && !/fixtures|testdata|\.d\.ts$|(^|\/)(deps|vendor|docs?)\//.test(path) &&
      languageOf(path, text);
    const tree = known && await parseSource(text, known.language, known.grammar);
    if (!known || !tree) continue;
    const own = known.language.extract(tree).definitions.filter((one) =>
      !isForwarding(one) && one.kind !== "extension"
    );
    // In C, a function's prototype stands for it, and in Java a constructor is part of its class.
    const isEcho = ({ kind, redefinition, space }: Definition) =>
      kind === "constructor" || (languageFamilyOf(path) === "c" && (kind === "function" ? redefinition : !space));
    for (const definition of own) {
      if (!isEcho(definition)) add(definitions, definition.name, { definition, home: path });
    }
    const defined = new Set(own.map(({ name }) => name));
    tree.root.descend(({ role, text, parent }) => {
      if (
        /^(name|pattern|declarator|left)$/.test(role ?? "") && /declarator|parameter|^assignment$/.test(parent!.type)
      ) defined.add(text);
    });
    tree.root.descend((node) => {
      if (/import|use_declaration|using_/.test(node.type)) return false;
      if (
        !/identifier$|^(name|constant)$/.test(node.type) || node.parent?.type === "variable_name" ||
        node.children.length > 0 || defined.has(node.text)
      ) return;
      // In JavaScript's family, a key may belong to any object.
      if (node.parent!.type === "object" || (node.parent!.parent?.type === "object" && node.role !== "value")) return;
      add(uses, node.text, { path, start: node.start, isCall: text[node.end] === "(" });
    });
  }
  return [...definitions].flatMap(([name, [only, ...others]]) => {
    const candidates = uses.get(name)?.filter(({ path }) => languageFamilyOf(path) === languageFamilyOf(only!.home));
    if (others.length > 0 || name.length < 10 || !/[a-z][A-Z]|[a-zA-Z]_[a-zA-Z]/.test(name) || !candidates?.length) {
      return [];
    }
    return [{ ...only!, use: candidates[Math.abs(hashText(name)) % candidates.length]! }];
  }).sort((a, b) => hashText(a.definition.name) - hashText(b.definition.name));
}

function renamed(base: Files, { definition: { name } }: Seed): Files {
  const word = new RegExp(`(?<![\\w$./"'-])${name}\\b|(?<=[\\w)\\]?]\\.|\\s\\.|\\.\\.\\.|[&}!>]\\.)${name}\\b`, "g");
  return Object.fromEntries(
    Object.entries(base).map(([path, text]) => [
      path.replace(`/${name}.java`, `/${name}Two.java`),
      text.includes(name) ? text.replace(word, `${name}Two`) : text,
    ]),
  );
}

function withExtraParameter(
  base: Files,
  { definition: { name, line, parameters }, home, use }: Seed,
): Files | undefined {
  const isFixed = parameters?.every((parameter) =>
    parameter.need === "required" || /^(arguments|\.\.\.|\*\*)$/.test(parameter.name)
  );
  if (!use.isCall || !isFixed) return undefined;
  const lines = base[home]!.split("\n");
  const extra = EXTRA_PARAMETER[languageOf(home)!.grammar];
  const opening = new RegExp(`\\b${name}\\((?:void(?=\\))|((?:&|&mut |mut )?(?:self|cls)\\b),? ?)?(?!$)`);
  const changed = lines[line - 1]!.replace(
    opening,
    (whole, self, at, text) =>
      `${name}(${self ? `${self}, ` : ""}${extra}${text[at + whole.length] === ")" ? "" : ", "}`,
  );
  return changed === lines[line - 1] ? undefined : { ...base, [home]: lines.with(line - 1, changed).join("\n") };
}

const [count = "", ...repositories] = process.argv.slice(2);
for (const repository of repositories) {
  const files = readFiles(repository);
  const seeds = await findSeeds(files);
  const facts = new FactsSource();
  const isMember = ({ definition }: Seed) => /method|field|variant/.test(definition.kind);
  const groups = {
    "renamed symbol": [seeds.filter((seed) => !isMember(seed)), renamed],
    "renamed member": [seeds.filter(isMember), renamed],
    "new parameter": [seeds.filter(({ definition }) => isCallable(definition)), withExtraParameter],
  } as const;
  for (const [group, [chosen, change]] of Object.entries(groups)) {
    let [tried, found] = [0, 0];
    for (const seed of chosen) {
      if (tried === Number(count)) break;
      const { definition: { name }, use: { path, start } } = seed;
      const text = files[path]!;
      const base = { ...files, [path]: `${text.slice(0, start)}placeholder${text.slice(start + name.length)}` };
      const left = change(base, seed);
      const merge = left && memoryMerge(base, left, files);
      if (!merge || merge.conflicted.length > 0) continue;
      const { findings } = await findBreaks(merge, facts);
      tried++;
      if (findings.some(({ severity, explanation }) => severity === "HIGH" && explanation.includes(name))) found++;
      else {
        const line = text.slice(0, start).split("\n").length;
        console.log(
          `  missed ${name} (${seed.home}) at ${path}:${line}: ${text.split("\n")[line - 1]!.trim().slice(0, 100)}`,
        );
      }
    }
    console.log(`${repository} ${group}: ${found} of ${tried}`);
  }
}
