import { basename } from "node:path";
import { forEachChild, parse } from "unbash";
import type { Assignment, Command, Redirection, Statement, SyntaxNode, While, Word } from "unbash";
import { hasWildcard } from "../paths.ts";
import { runProgram } from "../programs/index.ts";
import { ALL_CHANGES, ANY_UNKNOWN, UNKNOWN, UNSET } from "../unknown_text.ts";
import { OverBudget } from "./budget.ts";
import { expandHeredoc, expandUnsplit, expandWord } from "./expand_word.ts";
import type { Interpreter, Shell } from "./shell.ts";

/** On one line. The parser's time grows with the square of their number. */
const MOST_HEREDOCS = 2000;

/** Follows Bash without running it. Every branch is taken, because which one would be is not known. */
export const INTERPRETER: Interpreter = {
  runNode,
  runScript(shell, script, input) {
    const lines = shell.trace.budget.charge(script).split("\n");
    if (lines.some((line) => line.split("<<").length > MOST_HEREDOCS)) throw new OverBudget("has too many heredocs");
    return runNode(shell, parse(script), input);
  },
  runCommand(shell, [path, ...args], input) {
    if (path === undefined) return "";
    // As in "$SUDO make install".
    if (path === UNSET) return shell.trace.budget.nested(() => shell.run(args, input));
    const { budget } = shell.trace, name = basename(path).toLowerCase().replace(/\.exe$/, "");
    budget.step(args.length);
    for (const text of [input, ...args]) budget.charge(text);
    const position = ++budget.commands;
    const output = budget.nested(() => runProgram({ path, name, args, input, shell }));
    shell.emit({ kind: "run", argv: [name, ...args], wraps: budget.commands > position });
    return output;
  },
};

function runNode(shell: Shell, node: SyntaxNode, input: string): string {
  return shell.trace.budget.charge(shell.trace.budget.nested(() => follow(shell, node, input)));
}

function follow(shell: Shell, node: SyntaxNode, input: string): string {
  switch (node.type) {
    case "Script":
      // After any other syntax error the parser recovers, and what it read is judged: Bash runs the lines before one.
      if (node.errors?.some(({ message }) => message.includes("depth"))) throw new OverBudget("is nested too deeply");
      return runChildren(shell, node, input);
    case "Statement":
      return runStatement(node.background ? shell.fork() : shell, node, input);
    case "Command":
      return runSimpleCommand(shell, node, input);
    case "Redirected":
      return redirected(shell, node.redirects, input, (input) => runNode(shell, node.command, input));
    case "Pipeline":
      return node.commands.reduce(
        (piped, command) => runNode(node.commands.length > 1 ? shell.fork() : shell, command, piped),
        input,
      );
    case "Subshell":
      return runNode(shell.fork(), node.body, input);
    case "For":
    case "Select": {
      const items = node.wordlist?.flatMap((word) => expandWord(shell, word)) ?? shell.parameters;
      return distinct(items).map((item) => {
        shell.set(node.name.value, pickedBy(node.body, item));
        return runNode(shell, node.body, input);
      }).join("");
    }
    case "While":
      return runWhile(shell, node, input);
    case "Function":
      shell.trace.functions.set(node.name.value, node.body);
      return "";
    case "Word":
      expandUnsplit(shell, node);
      return "";
    default:
      return runChildren(shell, node, input);
  }
}

function runStatement(shell: Shell, { command }: Statement, input: string): string {
  const { budget, surroundings } = shell.trace, before = shell.cwd;
  const output = runNode(shell, command, input);
  // A line that starts with "cd missing;" goes on where it was. Later on, an earlier command may have made the folder.
  const onlyMoved = budget.commands === 1 && command.type === "Command" && shell.cwd !== before;
  if (
    onlyMoved && !ANY_UNKNOWN.test(shell.cwd) && !hasWildcard(shell.cwd) && !surroundings.disk.kind(shell.fullPath("."))
  ) {
    shell.strandedIn = before;
  }
  return output;
}

function runChildren(shell: Shell, node: SyntaxNode, input: string): string {
  let output = "";
  forEachChild(node, (child) => void (output += runNode(shell, child, input)));
  return output;
}

/** The items that a loop's body is followed for: at least one, and one of those that differ only in numbers. */
function distinct(items: string[]): string[] {
  const kinds = new Map(items.map((item) => [item.replace(/\d+/g, "0"), item]));
  return kinds.size > 0 ? [...kinds.values()] : [UNKNOWN];
}

/** A loop that tests each of Git's changed files acts on only some of them. */
function pickedBy(body: While["body"], items: string): string {
  const isPlain = body.commands.every(({ command }) => ["Command", "Pipeline"].includes(command.type));
  return isPlain ? items : items.replaceAll(ALL_CHANGES, UNKNOWN);
}

function runWhile(shell: Shell, { clause, body }: While, input: string): string {
  const first = clause.commands[0]?.command, command = first?.type === "AndOr" ? first.commands[0] : first;
  const readsLines = command?.type === "Command" && command.name?.value === "read";
  const turns = readsLines ? distinct(pickedBy(body, input).split("\n").filter(Boolean)) : [input];
  return turns.map((line) => runNode(shell, clause, line) + runNode(shell, body, readsLines ? "" : line)).join("");
}

function runSimpleCommand(shell: Shell, command: Command, input: string): string {
  const words: (Word | Assignment)[] = command.name ? [command.name, ...command.args] : [];
  const argv = words.flatMap((word) => word.type === "Word" ? expandWord(shell, word, input) : assign(shell, word));
  const assignments = command.prefix.filter((item) => item.type === "Assignment");
  // Assignments before a command last only as long as it does.
  const restored = argv.length > 0 ? assignments.map(({ name }) => [name, shell.get(name)] as const) : [];
  const assigned = assignments.map((assignment) => assign(shell, assignment, input));
  if (assigned.length > 0) shell.emit({ kind: "run", argv: assigned, wraps: false });
  const output = redirected(shell, command.redirects, input, (input) => {
    // `$(< file)` gives the file's text.
    if (argv.length === 0) return command.redirects.some(({ operator }) => operator === "<") ? input : "";
    return shell.trace.functions.has(argv[0]!) ? callFunction(shell, argv, input) : shell.run(argv, input);
  });
  for (const [name, values] of restored) shell.set(name, ...values);
  return output;
}

/** Sets a variable, and gives the assignment as one argument. */
function assign(shell: Shell, { name, value, append }: Assignment, input = ""): string {
  const earlier = append ? shell.get(name) : [];
  const values = value.type === "ArrayValue"
    ? [...earlier, ...value.elements.flatMap((word) => expandWord(shell, word))]
    : [earlier.join("") + expandUnsplit(shell, value, input)];
  shell.set(name, ...values);
  return shell.trace.budget.charge(`${name}=${values.join(" ")}`);
}

function callFunction(shell: Shell, [name = "", ...args]: string[], input: string): string {
  const { functions, calling } = shell.trace, body = functions.get(name)!, { parameters } = shell;
  if (calling.has(name)) return UNKNOWN;
  if (spawnsItself(name, body)) {
    shell.hazard("system-damage", "This function starts copies of itself without end.", "Use a loop that ends.");
  }
  calling.add(name);
  shell.parameters = args;
  const output = runNode(shell, body, input);
  shell.parameters = parameters;
  calling.delete(name);
  return output;
}

function spawnsItself(name: string, body: SyntaxNode): boolean {
  const first = body.type === "BraceGroup" ? body.body.commands[0]?.command : undefined;
  return first?.type === "Pipeline" &&
    first.commands.every((part) => part.type === "Command" && part.name?.value === name);
}

/** Runs `work` with its input and output redirected, and gives what still reaches the caller. */
function redirected(
  shell: Shell,
  redirections: readonly Redirection[],
  input: string,
  work: (input: string) => string,
): string {
  const outputs: { path: string; appends: boolean; isStdout: boolean }[] = [];
  for (const redirection of redirections) {
    if (redirection.type === "HereDoc") input = expandHeredoc(shell, redirection);
    else if (!redirection.target) continue;
    else if (redirection.type === "HereString") input = `${expandUnsplit(shell, redirection.target)}\n`;
    else {
      const { operator, descriptor } = redirection, [file = ""] = expandWord(shell, redirection.target);
      if (file === "" || operator.endsWith("&") && /^(\d+-?|-)$/.test(file)) continue;
      if (operator.startsWith("<")) input = shell.read(file);
      if (!operator.includes(">")) continue;
      const isStdout = !descriptor || descriptor.type === "FileDescriptor" && descriptor.value === 1;
      outputs.push({ path: shell.path(file), appends: operator.endsWith(">>"), isStdout });
    }
  }
  const output = work(input);
  for (const { path, appends, isStdout } of outputs) {
    shell.write(path, isStdout ? output : UNKNOWN, { replaces: appends ? "" : undefined });
  }
  return outputs.some(({ isStdout }) => isStdout) ? "" : output;
}
