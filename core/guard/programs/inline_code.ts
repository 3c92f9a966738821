import type { Shell } from "../shell/shell.ts";
import { DOWNLOAD, UNKNOWN } from "../unknown_text.ts";
import { dropsData, noteSql, noteSqliteWrite } from "./databases.ts";
import { InlineText } from "./inline_text.ts";
import { runsDownload } from "./program.ts";

const CALL = /\b([A-Za-z_]\w{0,30})(?: ?\(| (?=§))/g;
const LONGEST_ARGUMENTS = 2000;

/** The name or the bracketed expression that ends some code, with one level of brackets inside it. */
const RECEIVER = /(?:\b(?:pathlib\.)?Path)?\((?:[^()]|\([^()]*\))*\)(?=\.$)|\b\w+(?=\.$)/;

const RUNS =
  /^(system|popen|Popen|exec|execSync|execFile(Sync)?|spawn(Sync)?|run|call|check_(call|output)|getoutput|shell_exec)$/;
const DELETES_TREE = /^(rmtree|remove_tree|rm_rf?|remove_dir|rimraf(Sync)?)$/;
const DELETES = /^(rm|rmSync|rmdirSync|remove|removeSync|unlink|unlinkSync)$/;
const READS = /^(open|read|readlines|readFile(Sync)?|readTextFile(Sync)?|file_get_contents|dotenv_values)$/;
const WRITES = /^(write|(write|append)File(Sync)?|writeTextFile(Sync)?|file_put_contents)$/;
const RUNS_SQL = /^(execute(script|RawUnsafe)?|exec(_driver_sql)?|query|raw|statement|unprepared)$/;
const DROPS_DATA = /^(drop_database|dropDatabase|flushall|flushdb|flushAll|flushDb)$/;
const FETCHES = /\b(urlopen|requests\.get|fetch|URI\.open)\(/;

/** One call in a piece of code. Its arguments are as {@link InlineText} has them. */
interface CodeCall {
  name: string;
  first: string;
  second: string;
  /** What it is a method of. */
  receiver(): string;
}

/** Records what code evidently does to files, to databases and through the shell: well-known calls on literals. */
export function noteInlineCode(shell: Shell, source: string, input: string): void {
  const text = new InlineText(shell, source), { code } = text;
  const runsText = /(?<![.\w])(exec|eval)\(/.test(code);
  if (runsText && (FETCHES.test(code) || input.startsWith(DOWNLOAD) && /stdin/i.test(code))) runsDownload(shell);

  let database = "";
  for (const { 0: opening, 1: name = "", index } of code.matchAll(CALL)) {
    const start = index + opening.length, { args: [first = "", second = ""], end } = argumentsAt(code, start);
    shell.trace.budget.charge(code.slice(start, end));
    const receiver = () => RECEIVER.exec(code.slice(Math.max(0, index - 200), index))?.[0] ?? "";
    const call = { name, first, second, receiver };
    if (RUNS.test(name)) noteCommand(shell, text, call);
    if (name === "connect" || name.startsWith("Database")) database = text.pathOf(first);
    else if (DROPS_DATA.test(name)) dropsData(shell, name);
    else if (RUNS_SQL.test(name)) {
      const sql = text.literalsOf(first)?.join("") ?? "";
      noteSql(shell, sql, database);
      noteSqliteWrite(shell, database, sql);
    } else noteFileCall(shell, text, call);
  }
}

function noteCommand(shell: Shell, text: InlineText, { first, second }: CodeCall): void {
  const more = /^\s*[[§]/.test(second) ? text.literalsOf(second) : undefined;
  const words = [...text.literalsOf(first) ?? [], ...more ?? []];
  if (words.length > 1 && !first.includes("+")) shell.run(words);
  else if (words.length > 0) shell.runScript(words.join(""));
}

function noteFileCall(shell: Shell, text: InlineText, { name, first, second, receiver }: CodeCall): void {
  const path = () => text.pathOf(first);
  if (DELETES_TREE.test(name)) shell.delete(path(), true);
  else if (DELETES.test(name)) shell.delete(path(), second.includes("recursive"));
  else if (/^read_(text|bytes)$/.test(name)) shell.read(text.pathOf(receiver()));
  else if (/^write_(text|bytes)$/.test(name)) {
    // New text that is no literal is mostly the old text, edited with the strings around it.
    const whole = text.literalsOf(first)?.join("");
    if (whole === undefined) editFile(shell, text, text.pathOf(receiver()));
    else shell.write(text.pathOf(receiver()), whole);
  } else if (/^(copy2?|copyfile|copyFile(Sync)?)$/.test(name) && path() && text.pathOf(second)) {
    shell.run(["cp", path(), text.pathOf(second)]);
  } else if (name === "open" && /^[wax]|\+/.test(text.pathOf(second.replace("mode=", "")))) {
    editFile(shell, text, path());
  } else if (WRITES.test(name) && second) shell.write(path(), text.literalsOf(second)?.join(""));
  else if (READS.test(name)) shell.read(path());
}

/** A write of unknown text, which may hold any string of the code. */
function editFile(shell: Shell, { strings }: InlineText, path: string): void {
  shell.write(path, `${strings.join("\n")}\n${UNKNOWN}`, { replaces: UNKNOWN });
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
