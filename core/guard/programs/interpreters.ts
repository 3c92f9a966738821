import { DOWNLOAD } from "../unknown_text.ts";
import { Arguments } from "./arguments.ts";
import { noteInlineCode } from "./inline_code.ts";
import { runPackageManager } from "./package_tools.ts";
import { type Call, isStandardInput, type Program, type Programs, readAll, runsDownload } from "./program.ts";
import { editInPlace } from "./text_tools.ts";

/** Describes an interpreter by the flags that take code, and its other flags that take a value. */
function interpreter(codeFlags: string, valued: string): Program {
  return (call) => {
    // Perl's and Ruby's -i may carry a suffix, which is no cluster of flags.
    const args = call.args.map((arg) => arg.replace(/^(-[a-z0-9]*i)[.~].*/, "$1"));
    const given = new Arguments(args, `${codeFlags} ${valued}`, { flagsFirst: true }), { shell, input } = call;
    const code = given.values(codeFlags).join("\n"), [script = "-", ...rest] = given.operands;
    if (given.value("-m") === "json.tool") readAll(call, given.operands.slice(0, 1));
    if (given.value("-m")) return;
    if (code) {
      if (/^(perl|ruby)/.test(call.name) && given.has("-n -p")) filterFiles(call, given, code);
      return runCode(call, code);
    }
    const written = isStandardInput(script) ? input : shell.textOf(script);
    // A script may be a program that the guard knows, such as manage.py.
    if (written === undefined) {
      return /(manage\.py|artisan|console|fmg|forge)(\.js)?$/.test(script) ? shell.run([script, ...rest]) : undefined;
    }
    runCode(call, written);
  };
}

const node = interpreter("-e -p -pe --eval --print", "-r --require --import --loader --env-file --input-type");

/** Interpreters of other languages, whose inline code is read for what it evidently does. */
export const INTERPRETERS: Programs = {
  "python pypy": interpreter("-c", "-m -W -X"),
  "node nodejs tsx ts-node": node,
  "bun": (call) => call.args[0]?.startsWith("-") ?? true ? node(call) : runPackageManager(call),
  "deno": (call) => {
    const [verb, code = ""] = new Arguments(call.args).operands;
    if (verb === "eval") runCode(call, code);
    if (verb === "run" && isStandardInput(code)) runCode(call, call.input);
  },
  "perl": interpreter("-e -E", "-I -M"),
  "ruby": interpreter("-e", "-I -r"),
  "php": interpreter("-r", "-d -c"),
};

function runCode({ shell, input }: Call, code: string): void {
  if (code.startsWith(DOWNLOAD)) runsDownload(shell);
  else noteInlineCode(shell.fork(), shell.trace.budget.charge(code), input);
}

function filterFiles(call: Call, given: Arguments, code: string): void {
  if (given.has("-i")) editInPlace(call, given.operands, code);
  else readAll(call, given.operands);
}
