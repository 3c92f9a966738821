import { DOWNLOAD } from "../unknown_text.ts";
import { Arguments } from "./arguments.ts";
import { noteSql } from "./databases.ts";
import { noteInlineCode } from "./inline_code.ts";
import { runPackageManager } from "./package_tools.ts";
import {
  type Call,
  isStandardInput,
  type Program,
  type Programs,
  readAll,
  runsDownload,
  unknownOutput,
} from "./program.ts";
import { editInPlace } from "./text_tools.ts";

/** Scripts that are programs which the guard knows. */
const KNOWN_SCRIPT = /(^|\/)(manage\.py|artisan|console|ace|rails|fmg|forge)(\.js)?$/;

/** Describes an interpreter by the flags that take code, that take another value, and that only check syntax. */
function interpreter(codeFlags: string, valued: string, checkFlags = ""): Program {
  return (call) => {
    // Perl's and Ruby's -i may carry a suffix, which is no cluster of flags.
    const args = call.args.map((arg) => arg.replace(/^(-[a-z0-9]*i)[.~].*/, "$1"));
    const given = new Arguments(args, `${codeFlags} ${valued}`, { flagsFirst: true }), { shell, input } = call;
    const code = given.values(codeFlags).join("\n"), module = given.value("-m");
    if (given.has(checkFlags)) return;
    if (module === "json.tool") return unknownOutput(readAll(call, given.operands.slice(0, 1)));
    if (module) return shell.run([module, ...args.slice(args.indexOf(module) + 1)], input);
    if (code) {
      if (/^(perl|ruby)/.test(call.name) && given.has("-n -p")) filterFiles(call, given, code);
      return runCode(call, code);
    }
    // For PHP, what follows "--" is never the script.
    const readsInput = call.name.startsWith("php") && given.operands.length === given.afterDashes.length;
    const [script = "-", ...rest] = readsInput ? [] : given.operands;
    const written = isStandardInput(script) ? input : shell.textOf(script);
    if (written !== undefined) return runCode(call, written);
    if (KNOWN_SCRIPT.test(script)) return shell.run([script, ...rest], input);
  };
}

/** Describes a framework's console, which runs code that follows one of `verbs` or comes on standard input. */
function frameworkConsole(verbs: RegExp): Program {
  return (call) => {
    const given = new Arguments(call.args, "-c -e --command --execute"), [verb = "", ...rest] = given.operands;
    if (/^db(shell|console)?$/.test(verb)) noteSql(call.shell, call.input);
    if (verbs.test(verb)) runCode(call, given.value("-c --command --execute") ?? rest[0] ?? call.input);
  };
}

const node = interpreter(
  "-e -p -pe --eval --print",
  "-r --require --import --loader --env-file --input-type",
  "-c --check",
);

/** Interpreters of other languages, whose inline code is read for what it evidently does. */
export const INTERPRETERS: Programs = {
  "python pypy": interpreter("-c", "-m -W -X"),
  "node nodejs tsx ts-node": node,
  "bun": (call) => {
    const [first = "-", second] = call.args;
    if (first === "run" && second === "-") return runCode(call, call.input);
    return first.startsWith("-") ? node(call) : runPackageManager(call);
  },
  "deno": (call) => {
    const [verb, code = ""] = new Arguments(call.args).operands;
    if (verb === "eval") runCode(call, code);
    if (verb === "run" && isStandardInput(code)) runCode(call, call.input);
  },
  "perl": interpreter("-e -E", "-I -M"),
  "ruby": interpreter("-e", "-I -r", "-c"),
  "php": interpreter("-r", "-d -c", "-l"),
  "rscript lua julia": interpreter("-e", ""),
  "rails": frameworkConsole(/^(runner|r|console|c)$/),
  "manage.py django-admin django": frameworkConsole(/^shell(_plus)?$/),
  "artisan": frameworkConsole(/^tinker$/),
};

function runCode({ shell, input }: Call, code: string): void {
  if (code.startsWith(DOWNLOAD)) runsDownload(shell);
  else noteInlineCode(shell.fork(), code, input);
}

function filterFiles(call: Call, given: Arguments, code: string): void {
  if (given.has("-i")) editInPlace(call, given.operands, code);
  else readAll(call, given.operands);
}
