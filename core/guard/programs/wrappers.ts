import type { Shell } from "../shell/shell.ts";
import { UNKNOWN } from "../unknown_text.ts";
import { Arguments } from "./arguments.ts";
import { type Call, lines, type Program, type Programs, readAll } from "./program.ts";

/** How a program that runs another takes its own arguments. */
interface Wrapping {
  /** Its flags that take a value. */
  valued?: string;
  /** Those whose value is the folder to run in. */
  folder?: string;
  /** Those whose value is a script to run. */
  script?: string;
  /** How many operands come before the command. */
  skip?: number;
  /** It joins the command's words and hands them to a shell. */
  joins?: boolean;
}

/** Describes a program that runs the command in its arguments. */
export function wrapper({ valued = "", folder = "", script = "", skip = 0, joins = false }: Wrapping = {}): Program {
  return ({ args, input, shell }) => {
    const read = (args: string[]) => new Arguments(args, `${valued} ${folder} ${script}`, { flagsFirst: true });
    const first = read(args), given = skip > 0 ? read(first.operands.slice(skip)) : first;
    const child = shell.fork(first.value(folder)), text = first.value(script) ?? given.value(script);
    if (text !== undefined) return child.runScript([text, ...given === first ? given.operands : []].join(" "), input);
    return joins ? child.runScript(given.operands.join(" "), input) : runAfterAssignments(child, given.operands, input);
  };
}

function runAfterAssignments(shell: Shell, words: string[], input: string): string {
  const start = words.findIndex((word) => !/^\w+=|^-$/.test(word));
  if (start < 0) return `${UNKNOWN}\n`;
  for (const word of words.slice(0, start)) shell.set(word.split("=")[0]!, word.slice(word.indexOf("=") + 1));
  return shell.run(words.slice(start), input);
}

const sudo = wrapper({ valued: "-u -g -h -p -C -R -T -U -r -t --user --group --host --prompt", folder: "-D --chdir" });

/** Programs that run other programs. */
export const WRAPPERS: Programs = {
  "nohup setsid unbuffer chronic busybox caffeinate noglob cross-env shx proxychains torsocks": wrapper(),
  "arch xcrun fakeroot corepack unshare entr": wrapper(),
  "sudo doas pkexec": (call) => {
    const given = new Arguments(call.args, "-u -g --user --group", { flagsFirst: true });
    return given.operands.length === 0 && given.has("-s -i") ? call.shell.run(["sh"], call.input) : sudo(call);
  },
  "su runuser": ({ args, input, shell }) => {
    const given = new Arguments(args, "-c -u -s --command"), script = given.value("-c --command");
    if (given.has("-u")) return shell.fork().run(given.afterDashes, input);
    return script === undefined ? shell.fork().runScript(input) : shell.fork().runScript(script, input);
  },
  "command builtin exec": ({ args, input, shell }) => {
    const given = new Arguments(args, "-a", { flagsFirst: true });
    return given.has("-v -V") ? lines([`${UNKNOWN}/${given.operands[0]}`]) : shell.run(given.operands, input);
  },
  "env": wrapper({ valued: "-u -P --unset", folder: "-C --chdir", script: "-S --split-string" }),
  "time": wrapper({ valued: "-f -o --format --output" }),
  "nice ionice": wrapper({ valued: "-n -c --adjustment --class" }),
  "stdbuf": wrapper({ valued: "-i -o -e" }),
  "strace ltrace xvfb-run valgrind": wrapper({ valued: "-e -o -s -p -n" }),
  "dotenv dotenv-cli env-cmd": wrapper({ valued: "-e -f -v --file" }),
  "timeout gtimeout": wrapper({ valued: "-s -k --signal --kill-after", skip: 1 }),
  "taskset chrt gosu su-exec": wrapper({ skip: 1 }),
  "flock": wrapper({ valued: "-w -E --timeout", script: "-c --command", skip: 1 }),
  "script": wrapper({ script: "-c --command", skip: 1 }),
  "nix-shell": wrapper({ valued: "-p", script: "--run --command" }),
  "nix": ({ args, input, shell }) => {
    const start = args.findIndex((arg) => arg === "-c" || arg === "--command");
    if (start >= 0) return shell.fork().run(args.slice(start + 1), input);
  },
  "cmake": ({ args: [flag, verb = "", ...args], shell }) => {
    if (flag !== "-E") return;
    return shell.run(verb === "remove_directory" ? ["rm", "-r", ...args] : [verb.replace("remove", "rm"), ...args]);
  },
  "systemd-run": wrapper({ valued: "-u -p -E --unit --property", folder: "--working-directory" }),
  "screen": wrapper({ valued: "-S -t -c -Logfile" }),
  "tmux": ({ args: [verb = "", ...args], shell }) => {
    if (!/^(new|split|send|run|respawn)/.test(verb)) return;
    const given = new Arguments(args, "-s -t -n -c -e -x -y", { flagsFirst: true });
    const typed = given.operands.map((word) => /^(Enter|C-m)$/.test(word) ? "\n" : word);
    shell.fork(given.value("-c")).runScript(typed.join(" "));
  },
  "at batch": ({ input, shell }) => void shell.fork().runScript(input),
  "nodemon": ({ args, shell }) => {
    for (const script of new Arguments(args, "-x --exec").values("-x --exec")) shell.fork().runScript(script);
  },
  "watchexec": wrapper({ valued: "-e -w -i -f --exts --watch --ignore --filter", joins: true }),
  "watch": wrapper({ valued: "-n --interval", joins: true }),
  "concurrently hyperfine": ({ args, shell }) => {
    const given = new Arguments(args, "-n -c -w -r -p --names --warmup --runs --prepare");
    for (const script of [...given.values("--prepare"), ...given.operands]) shell.fork().runScript(script);
  },
  "xargs": xargs,
  "parallel": (call) => {
    const given = new Arguments(call.args, "-j -n -P -S --jobs --results --joblog", { flagsFirst: true }),
      words = given.operands;
    const end = words.includes(":::") ? words.indexOf(":::") : words.length, template = words.slice(0, end).join(" ");
    const items = end < words.length ? words.slice(end + 1) : call.input.split("\n").filter(Boolean);
    for (const item of items) {
      call.shell.fork().runScript(template.includes("{}") ? template.split("{}").join(item) : `${template} ${item}`);
    }
  },
};

function xargs(call: Call): string {
  const args = call.args.map((arg) => arg === "-i" || arg === "--replace" ? "-I{}" : arg);
  const valued = "-a -d -E -I -J -L -n -P -R -S -s --arg-file --process-slot-var --delimiter --max-args --max-procs";
  const given = new Arguments(args, valued, { flagsFirst: true }), marker = given.value("-I -J --replace");
  const command = given.operands.length > 0 ? given.operands : ["echo"];
  const text = readAll(call, given.values("-a --arg-file")) || UNKNOWN;
  const items = text.split(marker || given.has("-0 -d --null") ? "\n" : /\s+/).filter(Boolean);
  if (!marker) return call.shell.fork().run([...command, ...items]);
  return items.map((item) => call.shell.fork().run(command.map((word) => word.split(marker).join(item)))).join("");
}
