import { basename } from "node:path";
import type { Shell } from "../shell/shell.ts";
import { UNKNOWN } from "../unknown_text.ts";
import { Arguments } from "./arguments.ts";
import { type Call, lines, type Programs } from "./program.ts";

/** The tests of `find` that choose some files by something other than their name. */
const NARROWING_TEST = /^-(i?regex|empty|[acm](time|min)|[ac]?newer\w*|size|user|group|perm|links|inum|i?lname|xtype)$/;

/** Programs that list paths. They print patterns that stand for what they would find. */
export const FINDERS: Programs = {
  "ls": ({ args, shell }) => {
    const given = new Arguments(args, "-I --ignore"), paths = given.operands.length > 0 ? given.operands : ["."];
    const isFile = (path: string) => shell.trace.surroundings.disk.kind(shell.fullPath(path)) === "file";
    return lines(paths.map((path) => given.has("-d") || /[*?]/.test(path) || isFile(path) ? path : `${path}/*`));
  },
  "du": ({ args }) => lines(new Arguments(args, "-d").operands.map((path) => `${path}/${UNKNOWN}`)),
  "find gfind": find,
  "fd fdfind": ({ args, shell }) => {
    const split = args.findIndex((arg) => /^(-x|-X|--exec|--exec-batch)$/.test(arg));
    const given = new Arguments(split < 0 ? args : args.slice(0, split), "-e -t -d -E --extension --type --exclude");
    const roots = given.operands.length > 1 ? given.operands.slice(1) : ["."];
    const found = roots.map((root) => `${root}/**/${UNKNOWN}`), command = args.slice(split + 1);
    return split < 0 ? lines(found) : runOnEach(shell, command.includes("{}") ? command : [...command, "{}"], found);
  },
};

function find({ args, shell }: Call): string {
  const words = args.filter((arg, index) => index > 1 || !/^-[HLPEx]$/.test(arg));
  const start = words.findIndex((word) => /^[-(!]/.test(word)), expression = start < 0 ? [] : words.slice(start);
  const roots = start === 0 || words.length === 0 ? ["."] : start < 0 ? words : words.slice(0, start);
  let names: string[] = [], isNarrowed = false, output: string | undefined;
  const found = () =>
    roots.flatMap((root) =>
      (names.length > 0 ? names : [isNarrowed ? UNKNOWN : "*"]).map((name) => {
        shell.trace.budget.step();
        return `${root}/**/${name === "*" && isNarrowed ? UNKNOWN : name}`;
      })
    );
  for (let index = 0; index < expression.length; index++) {
    const word = expression[index]!, isNegated = /^(!|-not)$/.test(expression[index - 1] ?? "");
    if (/^-i?(name|path|wholename)$/.test(word)) {
      const name = basename(expression[++index] ?? "");
      if (!isNegated) names.push(word.endsWith("name") || name !== "*" ? name : UNKNOWN);
    } else if (NARROWING_TEST.test(word) || word === "-type" && expression[index + 1] === "l") isNarrowed = true;
    // What comes before "-prune -o" is what is left out.
    else if (word === "-prune" && /^-or?$/.test(expression[index + 1] ?? "")) names = [];
    else if (word === "-delete") { for (const path of found()) shell.delete(path, true); }
    else if (/^-(exec|ok)(dir)?$/.test(word)) {
      const first = index + 1;
      while (index < expression.length && !/^[;+]$/.test(expression[index]!)) index++;
      output = (output ?? "") + runOnEach(shell, expression.slice(first, index), found());
      // A command is also a test for the actions after it.
      isNarrowed = true;
    }
  }
  return output || lines(found());
}

function runOnEach(shell: Shell, command: string[], paths: string[]): string {
  return paths.map((path) => shell.fork().run(command.map((word) => word.split("{}").join(path)))).join("");
}
