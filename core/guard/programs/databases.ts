import type { Shell } from "../shell/shell.ts";
import { quoted, UNKNOWN } from "../unknown_text.ts";
import { Arguments } from "./arguments.ts";
import type { Programs } from "./program.ts";

const COMMENT_OR_STRING = /--[^\n]*|\/\*[^]*?(?:\*\/|$)|'[^']*'/g;
const DROPS_DATABASE = /^drop (database|schema|keyspace|owned)\b/i;
/** Unknown text after the table of a DELETE may be its WHERE. */
const EMPTIES_TABLE =
  /^(?:drop table|truncate(?: table)?|delete from(?!.* where\b(?! (?:1 ?= ?1|true|1)$)| \S+ .*\uE000))(?: if exists)? (\S+)/i;
const CREATES_TABLE = /^create (?:temp(?:orary)? )?table (?!if )([^\s(]+) ?\(/i;
const THROWAWAY_NAME = /(^|[\W_])(te?mp|scratch|test|memory|old|bak)(\d|[\W_]|$)/i;

const SQL_FLAGS = "-Q -h -U -u -d -D --dbname --database --command --execute --file --query --eval";

/** Database clients. A statement counts only where a client would run it. */
export const DATABASE_CLIENTS: Programs = {
  "psql pgcli mysql mariadb mycli sqlcmd clickhouse-client clickhouse cockroach cqlsh usql snowsql sqlplus": (call) => {
    // "-pSECRET" is no cluster of flags.
    const given = new Arguments(call.args.filter((arg) => !/^-p./.test(arg)), valuedFlagsOf(call.name));
    const scripts = given.values("-f --file").map((file) => call.shell.read(file));
    for (const sql of [...given.values("-c -e -q -Q --command --execute --query"), ...scripts, call.input]) {
      noteSql(call.shell, sql, given.value("-d -D --dbname --database") ?? given.operands[0]);
    }
  },
  "sqlite duckdb litecli": ({ args, input, shell }) => {
    const [file = "", ...statements] = args.filter((arg, index) =>
      !arg.startsWith("-") && !/^-(separator|cmd|init|nullvalue)$/.test(args[index - 1] ?? "")
    );
    const sql = [...statements, input].join(";\n");
    if (file === "" || file === ":memory:" || args.includes("-readonly")) return;
    noteSqliteWrite(shell, file, sql);
    noteSql(shell, sql, file);
  },
  "mongo mongosh": ({ args, input, shell }) => {
    const code = [...new Arguments(args, "--eval").values("--eval"), input].join("\n").replace(
      /"[^"]*"|'[^']*'/g,
      "''",
    );
    const call = /\bdropDatabase\b|\.drop\(\)|\.(deleteMany|remove)\(\{ ?\}\)/.exec(code)?.[0];
    if (call) dropsData(shell, call);
  },
  "redis-cli valkey-cli keydb-cli": ({ args, input, shell }) => {
    const given = new Arguments(args, "-h -p -a -n -u -s -r -i --user --pass --pattern");
    const [command = "", key = given.value("--pattern")] = given.operands;
    // A list of every key is "*", so that deleting what it lists is seen.
    if ((/^keys$/i.test(command) || given.has("--scan")) && (key ?? "*") === "*") return "*\n";
    if (/^(del|unlink)$/i.test(command) && key === "*") dropsData(shell, `${command} *`);
    const flush = /^flush(all|db)(?!\S)/im.exec(`${command}\n${input}`)?.[0];
    if (flush) dropsData(shell, flush);
  },
  "wrangler": ({ args, shell }) => noteSql(shell, new Arguments(args, "--command").value("--command") ?? ""),
  "prisma": ({ args, input, shell }) => args.includes("--stdin") ? noteSql(shell, input) : undefined,
  "heroku": ({ args: [verb, ...args], input, shell }) =>
    verb === "pg:psql" ? shell.run(["psql", ...args], input) : undefined,
  "bq turso wp drush": ({ args, input, shell }) => {
    const { operands } = new Arguments(args),
      start = operands.findIndex((word) => /^(query|shell|sql[:-]?q(uery)?)$/.test(word));
    if (start >= 0) noteSql(shell, [...operands.slice(start + 1), input].join(";"));
  },
  "cypher-shell": ({ args, input, shell }) => {
    const statement = /\bmatch ?\((\w+)\) detach delete \1\b/i.exec([...args, input].join(" "))?.[0];
    if (statement) dropsData(shell, statement);
  },
  "dropdb pg_dropcluster": ({ name, shell }) => dropsData(shell, name),
};

/** Some flags that take a statement in one client take nothing in another. */
function valuedFlagsOf(client: string): string {
  if (client === "psql") return `${SQL_FLAGS} -c -f`;
  return /^(my|maria)/.test(client) ? `${SQL_FLAGS} -e` : `${SQL_FLAGS} -c -e -f -q`;
}

/** Denies the statements that drop a database or empty a table. */
export function noteSql(shell: Shell, sql: string, database = ""): void {
  const statements = statementsOf(sql), made = new Set<string>();
  const isTrial = /^(begin|start transaction)$/i.test(statements[0]!) &&
    /^rollback$/i.test(statements.findLast(Boolean)!) &&
    !statements.some((statement) => /^(commit|end)\b/i.test(statement));
  for (const statement of statements) {
    const table = EMPTIES_TABLE.exec(statement)?.[1], created = CREATES_TABLE.exec(statement)?.[1];
    // A table that the script itself has made holds nothing from before.
    if (created) made.add(created);
    if (DROPS_DATABASE.test(statement)) dropsData(shell, statement);
    // Some databases cannot roll back anything but a DELETE.
    else if (table && !made.has(table) && !(isTrial && /^delete/i.test(statement))) {
      emptiesTable(shell, statement, database, table);
    }
  }
}

/** Denies `what`, which empties a table, unless that or its database is named as throwaway. */
export function emptiesTable(shell: Shell, what: string, database: string, table = what): void {
  if (!THROWAWAY_NAME.test(`${table} ${database}`)) dropsData(shell, what);
}

/** Whether a framework is told to use the tests' database. */
export function isForTests(shell: Shell): boolean {
  return ["RAILS_ENV", "MIX_ENV", "APP_ENV", "NODE_ENV"].some((name) => /^test(ing)?$/.test(shell.get(name)[0]!)) ||
    /[/_:]test(\.\w+)?(\?|$)/.test(shell.get("DATABASE_URL")[0]!);
}

/** Records a write to an SQLite file if `sql` changes it. */
export function noteSqliteWrite(shell: Shell, file: string, sql: string): void {
  const changes = /^(insert|update|delete|replace|drop|create|alter|vacuum|\.(restore|import|read)|pragma \w+ ?=)/i;
  if (statementsOf(sql).some((statement) => changes.test(statement))) shell.write(file, UNKNOWN, { replaces: "" });
}

function statementsOf(sql: string): string[] {
  // A client's own commands, such as "\c shop", end with their line.
  return sql.replace(COMMENT_OR_STRING, " ").replace(/^[ \t]*([\\.].*|go)$/gim, "$1;").split(";")
    .map((statement) => statement.replace(/\s+/g, " ").trim());
}

/** Denies `what`, a statement or command that empties a database. */
export function dropsData(shell: Shell, what: string): void {
  shell.hazard(
    "drop-database",
    `${quoted(what)} destroys data that Git cannot bring back.`,
    "Create a database under a new name to start afresh, or write the change as a migration; else ask the operator.",
  );
}
