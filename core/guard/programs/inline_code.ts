import type { Shell } from "../shell/shell.ts";
import { DOWNLOAD, UNKNOWN } from "../unknown_text.ts";
import { type CodeCall, CodeReader, type Value } from "./code_reader.ts";
import { subjectOf, valueOfCall } from "./code_values.ts";
import { dropsData, emptiesTable, isForTests, noteSql, noteSqliteWrite } from "./databases.ts";
import { runsDownload } from "./program.ts";

const RUNS = /^(\$|system|[pP]open|exec(File)?Sync|execFile|spawn(Sync)?|check_(call|output)|getoutput|shell_exec)$/;
/** Names that other things have too, and so count only alone or on the usual modules. */
const RUNS_IN_MODULE =
  /^(exec|run|call|sh)$|\b(subprocess|sp|__import__\(…\))\.(run|call)$|(cp|[pP]rocess|require\(…\))\.exec$/;
const DELETES_TREE = /^(rmtree|remove_tree|rm_rf?|remove_dir|rimraf(Sync)?)$/;
const DELETES =
  /\b(rm|rmSync|rmdirSync|removeSync|unlink|unlinkSync|(os|fs|Deno|(require|__import__)\(…\))\.remove|File\.delete)$|^remove$/;
const READS = /^(open|read|readlines|readFile(Sync)?|readTextFile(Sync)?|file_get_contents|dotenv_values)$/;
const WRITES = /^(write|(write|append)File(Sync)?|writeTextFile(Sync)?|file_put_contents)$/;
const COPIES = /^(copy2?|copyfile|copyFile(Sync)?)$/;
const MOVES = /\b(shutil\.move|os\.(rename|replace)|renameSync)$/;
const RUNS_SQL = /^\$?(execute(script|Raw(Unsafe)?)?|exec(_driver_sql)?|query|sql|raw|statement|unprepared)$/;
const DROPS_DATA = /^(drop_?(database|collection)|flush(all|db))$/i;
const SHOWS_DOTENV = /\bconfig\(\)\.parsed$|\bdotenv_values$/;
const FETCHES = /\b(urlopen|(requests|httpx)\.get|fetch|URI\.open)$/;

/** How object mappers empty a whole table, by the end of the chain of names. A filter in the chain breaks the match. */
const EMPTIES_TABLE = [
  /\.(objects\.all\(\)|query|query\(…\))\.delete$/,
  /\b(db|metadata)\.drop_all$/,
  /\bDB\.table\(…\)\.(truncate|delete)$|^[A-Z]\w+\.truncate$/,
  /\.(deleteMany|delete_many)$/,
];

/** The same on a model's class, where Ruby needs no brackets. */
const EMPTIES_MODEL = /^[A-Z][\w.]*\.(delete|destroy)_all$/;

/** Records what code evidently does to files, to databases and through the shell: well-known calls on known text. */
export function noteInlineCode(shell: Shell, source: string, input: string): void {
  let database = "", runsText = false, hasDownload = false, strings: string | undefined;
  // New text that is not known is mostly the old text, edited with the strings around it.
  const edit = (path: string) =>
    shell.write(path, `${strings ??= reader.strings().join("\n")}\n${UNKNOWN}`, { replaces: UNKNOWN });
  const reader: CodeReader = new CodeReader(shell, source, (call) => {
    const { name, chain, args, isCall } = call;
    hasDownload ||= isCall && FETCHES.test(chain) || /stdin/i.test(name) && input.startsWith(DOWNLOAD);
    runsText ||= isCall && /^(exec|eval)$/.test(chain);
    if (emptiesWholeTable(call) && !isForTests(shell)) emptiesTable(shell, chain, database);
    if (SHOWS_DOTENV.test(chain) && args.length === 0 && (isCall || name === "parsed")) shell.read(".env");
    if (isCall) {
      if (RUNS.test(name) || RUNS_IN_MODULE.test(chain)) noteCommand(shell, args);
      database = databaseOpenedBy(call) ?? database;
      noteDatabaseCall(shell, call, database);
      noteFileCall(shell, call, edit);
    }
    return valueOfCall(call, shell);
  });
  reader.read();
  if (runsText && hasDownload) runsDownload(shell);
}

function databaseOpenedBy({ name, chain, args: [first] }: CodeCall): string | undefined {
  if (chain === "duckdb.connect" && !first) return ":memory:";
  if (/^(connect|create_engine|Database\w*)$/.test(name)) return known(first?.texts)[0] ?? "";
}

function noteDatabaseCall(shell: Shell, { name, args: [first] }: CodeCall, database: string): void {
  if (DROPS_DATA.test(name)) dropsData(shell, name);
  for (const sql of RUNS_SQL.test(name) ? known(first?.texts) : []) {
    noteSql(shell, sql, database);
    noteSqliteWrite(shell, database, sql);
  }
}

function emptiesWholeTable({ name, chain, args, isCall }: CodeCall): boolean {
  if (name === "sync" && /sequelize/i.test(chain)) return option(args, "force")?.chain === "true";
  if (args.some(({ items }) => items?.length !== 0)) return false;
  return EMPTIES_MODEL.test(chain) || isCall && EMPTIES_TABLE.some((pattern) => pattern.test(chain));
}

/** The texts of which anything is known. */
function known(texts: string[] = []): string[] {
  return texts.filter((text) => text !== UNKNOWN);
}

/** A named argument, or a member of an object of options. */
function option(args: Value[], name: string): Value | undefined {
  return args.flatMap((arg) => [arg, ...arg.items ?? []]).find(({ key }) => key === name);
}

function noteCommand(shell: Shell, args: Value[]): void {
  const [first, second] = args, child = shell.fork(option(args, "cwd")?.texts[0]);
  const more = second && !second.key && !second.items?.[0]?.key ? known(second.texts) : [];
  if (first?.items || more.length > 0) child.run([...first!.texts, ...more]);
  else for (const script of known(first?.texts)) child.runScript(script);
}

function noteFileCall(shell: Shell, call: CodeCall, edit: (path: string) => void): void {
  const { name, chain, args } = call, [first, second] = args;
  // A path object's methods take no path.
  const isMethod = /^((read|write)_(text|bytes)|open)$/.test(name) &&
    (name !== "open" || known(call.receiver).length > 0);
  const given = (isMethod ? first : second)?.texts[0] ?? UNKNOWN, mode = option(args, "mode")?.texts[0] ?? given;
  if (name === "chdir") shell.cwd = shell.path(first?.texts[0] ?? UNKNOWN);
  for (const path of known(isMethod ? call.receiver : subjectOf(call))) {
    if (DELETES_TREE.test(name)) shell.delete(path, true);
    else if (DELETES.test(chain)) shell.delete(path, !!option(args, "recursive"));
    else if (/^https?:/.test(path)) {
      if (/^(copy|urlretrieve)$/.test(name) && second) shell.write(given, DOWNLOAD);
    } else if (COPIES.test(name) && second) shell.run(["cp", path, given]);
    else if (MOVES.test(chain)) shell.run(["mv", path, given]);
    else if (name === "open" && /^([wax][bt]?\+?|r[bt]?\+b?)$/.test(mode)) edit(path);
    else if (/^write_(text|bytes)$/.test(name) || WRITES.test(name) && second) {
      if (given.includes(UNKNOWN)) edit(path);
      else shell.write(path, given, { replaces: name.startsWith("append") ? "" : undefined });
    } else if (isMethod || READS.test(name) || name === "require" && path.endsWith(".json")) shell.read(path);
  }
}
