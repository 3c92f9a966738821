import type { Shell } from "../shell/shell.ts";
import { DOWNLOAD, UNKNOWN } from "../unknown_text.ts";
import { noteSql, noteSqliteWrite } from "./databases.ts";
import { runsDownload } from "./program.ts";

// One reading serves Python, JavaScript, Ruby, Perl and PHP. Strings are lifted out first, so that code which is only
// quoted is not taken for code. Then well-known calls are read, as far as their arguments are literals.

const STRING_OR_COMMENT =
  /"""([^]*?)(?:"""|$)|'''([^]*?)(?:'''|$)|"((?:[^"\\\n]|\\.)*)"?|'((?:[^'\\\n]|\\.)*)'?|`([^`]*)`?|(?<!\S)(?:#|\/\/ ).*/g;
const CALL = /\b([A-Za-z_]\w{0,30})(?: ?\(| (?=§))/g;
const HOME = /\b(?:\w{1,20}\.){0,3}(?:Path\.home\(\)|homedir\(\)|env\.HOME\b|Dir\.home\b)|\$ENV\{HOME\}/g;
const LONGEST_ARGUMENTS = 2000;

const RUNS =
  /^(system|popen|Popen|exec|execSync|execFile(Sync)?|spawn(Sync)?|run|call|check_(call|output)|getoutput|shell_exec)$/;
const DELETES_TREE = /^(rmtree|remove_tree|rm_rf?|remove_dir|rimraf(Sync)?)$/;
const DELETES = /^(rm|rmSync|rmdirSync|remove|removeSync|unlink|unlinkSync)$/;
const READS = /^(open|read|readlines|readFile(Sync)?|readTextFile(Sync)?|file_get_contents|dotenv_values)$/;
const WRITES = /^(write|(write|append)File(Sync)?|writeTextFile(Sync)?|file_put_contents)$/;
const FETCHES = /\b(urlopen|requests\.get|fetch|URI\.open)\(/;

/** Records what a piece of code evidently does to files, to databases and through the shell. */
export function noteInlineCode(shell: Shell, source: string, input: string): void {
  const strings: string[] = [], hold = (text: string) => `§${strings.push(text) - 1}§`;
  const home = shell.get("HOME").join(""), variables = new Map<string, string>();
  const code = source.replaceAll("§", "").replace(STRING_OR_COMMENT, (_, ...groups: (string | undefined)[]) => {
    const text = groups.slice(0, 5).find((group) => group !== undefined);
    return text === undefined ? "" : hold(text.replace(/\\(["'\\n])/g, (_, letter) => letter === "n" ? "\n" : letter));
  }).replace(/require\(§\d+§\)/g, "module").replace(HOME, () => hold(home))
    .replace(/\b(?:\w{1,20}\.)?(?:environ|ENV|env|getenv)(?:\.get)?[[(]§(\d+)§[\])]/g, (_, index) => {
      return hold(shell.get(strings[index]!).join(""));
    });

  /** The texts in an expression that is made of literals alone. */
  function literalsOf(expression: string): string[] | undefined {
    const filled = expression.replace(/\b[A-Za-z_]\w*\b(?![(.§])/g, (name) => variables.get(name) ?? name);
    const rest = filled.replace(
      /§\d+§|\b(os|path|pathlib|module|File|join|resolve|expanduser|expand_path|Path|str)\b/g,
      "",
    );
    if (/\w/.test(rest)) return undefined;
    return [...filled.matchAll(/§(\d+)§/g)].map(([, index]) => shell.trace.budget.charge(strings[Number(index)]!));
  }
  const pathOf = (expression = "") =>
    (literalsOf(expression) ?? []).join(expression.includes("+") ? "" : "/").replace(/^~(?=\/|$)/, () => home);

  for (const [, name, value] of code.matchAll(/\b(\w{1,40}) ?= ?([^=;\n]{0,200}§[)\]]*)(?=[;\n])/g)) {
    if (literalsOf(value!)) variables.set(name!, hold(pathOf(value)));
  }
  const runsText = /(?<![.\w])(exec|eval)\(/.test(code);
  if (runsText && (FETCHES.test(code) || input.startsWith(DOWNLOAD) && /stdin/i.test(code))) runsDownload(shell);

  let database = "";
  for (const { 0: opening, 1: name = "", index } of code.matchAll(CALL)) {
    const start = index + opening.length;
    const { args: [first = "", second = ""], end } = argumentsAt(code, start);
    const after = code.slice(end, end + 20);
    shell.trace.budget.charge(code.slice(start, end));
    if (RUNS.test(name)) {
      const words = [...literalsOf(first) ?? [], .../^\s*[[§]/.test(second) && literalsOf(second) || []];
      if (words.length > 1 && !first.includes("+")) shell.run(words);
      else if (words.length > 0) shell.runScript(words.join(""));
    }
    if (DELETES_TREE.test(name)) shell.delete(pathOf(first), true);
    else if (DELETES.test(name)) shell.delete(pathOf(first), second.includes("recursive"));
    else if (name === "connect" || name.startsWith("Database")) database = pathOf(first);
    else if (/^(execute|executescript|query|exec)$/.test(name)) {
      const sql = literalsOf(first)?.join("") ?? "";
      noteSql(shell, sql, database);
      noteSqliteWrite(shell, database, sql);
    } else if (name === "Path" && /^\.(read|write)_(text|bytes)/.test(after)) {
      if (after.startsWith(".read")) shell.read(pathOf(first));
      else {shell.write(
          pathOf(first),
          literalsOf(argumentsAt(code, code.indexOf("(", end) + 1).args[0] ?? "")?.join(""),
        );}
    } else if (name === "open" && /^[wax]|\+/.test(pathOf(second.replace("mode=", "")))) {
      shell.write(pathOf(first), `${strings.join("\n")}\n${UNKNOWN}`, { replaces: UNKNOWN });
    } else if (WRITES.test(name) && second) shell.write(pathOf(first), literalsOf(second)?.join(""));
    else if (READS.test(name)) shell.read(pathOf(first));
  }
}

/** The arguments of the call whose list starts at `start`, and where it ends. */
function argumentsAt(code: string, start: number): { args: string[]; end: number } {
  const args: string[] = [], limit = Math.min(code.length, start + LONGEST_ARGUMENTS);
  let depth = 0, from = start, position = start;
  for (; position < limit; position++) {
    const character = code[position]!;
    if ("([{".includes(character)) depth++;
    else if (")]}".includes(character) && depth-- === 0 || character === ";") break;
    else if (character === "," && depth === 0) {
      args.push(code.slice(from, position));
      from = position + 1;
    }
  }
  return { args: [...args, code.slice(from, position)], end: position + 1 };
}
