import { basename, dirname } from "node:path";
import type { Shell } from "../shell/shell.ts";
import { ANY_UNKNOWN, UNKNOWN, UNSET } from "../unknown_text.ts";
import { Arguments } from "./arguments.ts";
import { type Call, lines, type Programs } from "./program.ts";

/** What moves the shell, sets its variables, or prints text that later commands use. */
export const BUILTINS: Programs = {
  "cd chdir": ({ args, shell }) => {
    const [folder = shell.get("HOME").join("")] = new Arguments(args).operands;
    return changeFolder(shell, folder === "-" ? shell.get("OLDPWD").join("") : folder);
  },
  "pushd": ({ args, shell }) => {
    shell.folderStack = [shell.cwd, ...shell.folderStack];
    return changeFolder(shell, new Arguments(args).operands[0] ?? UNKNOWN);
  },
  "popd": ({ shell }) => {
    const [folder = shell.cwd, ...earlier] = shell.folderStack;
    shell.folderStack = earlier;
    return changeFolder(shell, folder);
  },
  "pwd": ({ shell }) => lines([shell.fullPath(".")]),
  "realpath readlink": ({ args, shell }) => lines(new Arguments(args).operands.map((path) => shell.fullPath(path))),
  "dirname": ({ args }) =>
    lines(new Arguments(args).operands.map((path) => ANY_UNKNOWN.test(basename(path)) ? UNKNOWN : dirname(path))),
  "basename": ({ args: [path = "", suffix] }) => lines([basename(path, suffix).replaceAll("*", UNKNOWN)]),
  "which": ({ args }) => lines(new Arguments(args).operands.map((name) => `${UNKNOWN}/${name}`)),
  "mktemp": ({ args, shell }) => {
    const given = new Arguments(args, "-p --suffix"), [template] = given.operands;
    const temp = given.value("-p --tmpdir") ?? shell.trace.surroundings.tempFolders[0];
    const name = template?.replace(/X{3,}/, UNKNOWN) ?? `tmp.${UNKNOWN}`;
    return lines([template && !given.has("-t -p --tmpdir") ? name : `${temp}/${name}`]);
  },
  "echo": ({ args }) => {
    const start = args.findIndex((arg) => !/^-[neE]+$/.test(arg)), text = start < 0 ? "" : args.slice(start).join(" ");
    return lines([args.slice(0, start).join("").includes("e") ? unescaped(text) : text]);
  },
  "printf": printf,
  "true false : test [ exit return sleep wait export local declare readonly typeset": () => "",
  "read mapfile readarray": ({ name, args, input, shell }) => {
    const names = new Arguments(args, "-d -n -N -p -u").operands, known = input.split("\n").filter(Boolean);
    for (const variable of names.length > 0 ? names : ["REPLY"]) {
      if (known.length === 0 || names.length > 1) shell.set(variable, UNKNOWN);
      else shell.set(variable, ...name === "read" ? known.slice(0, 1) : known);
    }
    return "";
  },
  "unset": ({ args, shell }) => args.forEach((name) => shell.set(name, UNSET)),
  "set": ({ args, shell }) => {
    if (args.includes("--")) shell.parameters = args.slice(args.indexOf("--") + 1);
    // With `set -u`, a variable that is not set stops the script.
    if (args.some((arg) => /^-[a-z]*u|^nounset$/.test(arg))) shell.assumesVariablesSet = true;
    return "";
  },
  "shift": ({ args, shell }) => {
    shell.parameters = shell.parameters.slice(Number(args[0] ?? 1));
    return "";
  },
  "eval": ({ args, input, shell }) => {
    const script = args.join(" ");
    if (script.startsWith(UNKNOWN)) shell.assumesVariablesSet = true;
    return shell.runScript(script, input);
  },
  "trap": ({ args, shell }) => {
    const [script] = new Arguments(args).operands;
    if (script) shell.trace.traps.push(() => shell.runScript(script));
    return "";
  },
};

function changeFolder(shell: Shell, folder: string): string {
  const target = shell.path(folder);
  shell.set("OLDPWD", shell.cwd);
  shell.cwd = target;
  shell.strandedIn = undefined;
  return "";
}

function unescaped(text: string): string {
  return text.replace(/\\([nt0\\])/g, (_, letter) => letter === "t" ? "\t" : letter === "\\" ? "\\" : "\n");
}

function printf({ args, shell }: Call): string {
  const given = new Arguments(args, "-v", { flagsFirst: true }), [format = "", ...values] = given.operands;
  const variable = given.value("-v"), template = unescaped(format);
  let output = "", used = 0;
  // The format is used again for as long as values remain.
  do {
    output += shell.trace.budget.charge(
      template.replace(/%[-+ #\d.]{0,8}([a-zA-Z%])/g, (_, kind) => kind === "%" ? "%" : values[used++] ?? ""),
    );
  } while (used > 0 && used < values.length);
  if (variable) shell.set(variable, output);
  return variable ? "" : output;
}
