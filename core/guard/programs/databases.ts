import type { Shell } from "../shell/shell.ts";
import { quoted, UNKNOWN } from "../unknown_text.ts";
import { Arguments } from "./arguments.ts";
import type { Programs } from "./program.ts";

const COMMENT_OR_STRING = /--[^\n]*|\/\*[^]*?(?:\*\/|$)|'[^']*'/g;
const DROPS_DATABASE = /^drop (database|schema|keyspace|owned)\b/i;
const EMPTIES_TABLE = /^(?:drop table|truncate(?: table)?|delete from(?!.* where ))(?: if exists)? (\S+)/i;
const THROWAWAY_NAME = /(^|[\W_])(te?mp|scratch|test|memory|old|bak)(\d|[\W_]|$)/i;

const SQL_FLAGS = "-Q -h -U -u -d -D --dbname --database --command --execute --file --query --eval";

/** Database clients. A statement counts only where a client would run it. */
export const DATABASE_CLIENTS: Programs = {
  "psql pgcli mysql mariadb mycli sqlcmd clickhouse-client clickhouse cockroach cqlsh usql snowsql": (call) => {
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
    const [command = ""] = new Arguments(args, "-h -p -a -n -u -s --user --pass").operands;
    const flush = /^flush(all|db)\b/im.exec(`${command}\n${input}`)?.[0];
    if (flush) dropsData(shell, flush);
  },
  "wrangler": ({ args, shell }) => noteSql(shell, new Arguments(args, "--command").value("--command") ?? ""),
  "prisma": ({ args, input, shell }) => args.includes("--stdin") ? noteSql(shell, input) : undefined,
  "heroku": ({ args: [verb, ...args], input, shell }) =>
    verb === "pg:psql" ? shell.run(["psql", ...args], input) : undefined,
  "dropdb pg_dropcluster": ({ name, shell }) => dropsData(shell, name),
};

/** Some flags that take a statement in one client take nothing in another. */
function valuedFlagsOf(client: string): string {
  if (client === "psql") return `${SQL_FLAGS} -c -f`;
  return /^(my|maria)/.test(client) ? `${SQL_FLAGS} -e` : `${SQL_FLAGS} -c -e -f -q`;
}

/** Denies the statements that drop a database, or empty a table when neither it nor `database` is named as throwaway. */
export function noteSql(shell: Shell, sql: string, database = ""): void {
  for (const statement of statementsOf(sql)) {
    const table = EMPTIES_TABLE.exec(statement)?.[1];
    if (DROPS_DATABASE.test(statement) || table && !THROWAWAY_NAME.test(`${table} ${database}`)) {
      dropsData(shell, statement);
    }
  }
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
