import { basename } from "node:path";
import { parseApplyPatch } from "../apply_patch.ts";
import { effectOfWrite } from "../effect.ts";
import type { Shell } from "../shell/shell.ts";
import { quoted, UNKNOWN } from "../unknown_text.ts";
import { Arguments } from "./arguments.ts";
import type { Call, Programs } from "./program.ts";

/** "host:path", as scp and rsync name a file elsewhere. */
const REMOTE = /^[^/]*:/;

/** Programs that delete, copy, move and create files. */
export const FILE_TOOLS: Programs = {
  "rm grm unlink shred srm": ({ args, shell }) => {
    const given = new Arguments(args, "-n -s --iterations");
    for (const path of given.operands) shell.delete(path, given.has("-r -R --recursive"));
    return "";
  },
  "rimraf del-cli trash trash-put": ({ args, shell }) => {
    for (const path of new Arguments(args).operands) shell.delete(path, true);
  },
  "cp mv install scp": copy,
  "rsync": rsync,
  "ln": ({ args, shell }) => {
    const given = new Arguments(args, "-t -S"), link = given.operands.at(-1);
    if (!link || given.operands.length < 2) return;
    if (given.has("-f --force")) shell.write(destination(shell, given.operands[0]!, link, false));
    else shell.emit({ kind: "touch", path: shell.path(link) });
  },
  "mkdir touch rmdir": ({ args, shell }) => {
    for (const path of new Arguments(args, "-m -d -r -t").operands) {
      shell.emit({ kind: "touch", path: shell.path(path) });
    }
    return "";
  },
  "chmod chown chgrp": ({ args, shell }) => {
    // A mode such as "-x" looks like a flag.
    const given = new Arguments(args.map((arg) => arg.replace(/^-(?=[rwx]+$)/, "a-")));
    for (const path of given.operands.slice(given.has("--reference") ? 0 : 1)) {
      shell.emit({ kind: "touch", path: shell.path(path), recursive: given.has("-R --recursive") });
    }
    return "";
  },
  "truncate": ({ args, shell }) =>
    new Arguments(args, "-s -r --size").operands.forEach((path) => shell.write(path, "")),
  "tee sponge": ({ args, input, shell }) => {
    const given = new Arguments(args), replaces = given.has("-a --append") ? "" : undefined;
    for (const path of given.operands) shell.write(path, input, { replaces });
    return input;
  },
  "dd": ({ args, input, shell }) => {
    const setting = (name: string) =>
      args.findLast((arg) => arg.startsWith(name))?.slice(name.length).replace(/^~(?=\/)/, () => shell.get("HOME")[0]!);
    const source = setting("if="), target = setting("of="), text = source ? shell.read(source) : input;
    if (!target) return text;
    shell.write(target, text);
  },
  "mkfs mke2fs mkswap wipefs blkdiscard": ({ args, shell }) => {
    for (const device of args.filter((arg) => arg.startsWith("/dev/"))) shell.write(device);
  },
  "parted sgdisk sfdisk": ({ args, shell }) => {
    if (!args.some((arg) => /^(mklabel|mktable|rm|-Z|-o|--zap(-all)?|--clear|--delete)$/.test(arg))) return;
    for (const device of args.filter((arg) => arg.startsWith("/dev/"))) shell.write(device);
  },
  "diskutil": ({ args: [verb = ""], shell }) => {
    if (!/^(erase|zero|secureErase|reformat)/i.test(verb)) return;
    shell.hazard("system-damage", `${quoted(`diskutil ${verb}`)} erases a disk.`, "Ask the operator to do it.");
  },
  "tar": tar,
  "zip": ({ args, shell }) => {
    const listed = args.includes("-x") ? args.slice(0, args.indexOf("-x")) : args;
    const [archive = "", ...files] = new Arguments(listed, "-P").operands;
    for (const file of files) shell.read(file, true);
    shell.write(archive);
  },
  "unzip": ({ args, shell }) => {
    const given = new Arguments(args, "-d -P");
    if (!given.has("-l -p -t -v -Z -c")) shell.emit({ kind: "touch", path: shell.path(given.value("-d") ?? ".") });
  },
  "patch": ({ args, input, shell }) => {
    if (!args.includes("--dry-run")) {
      shell.run(["git", "apply", ...args.filter((arg) => /^(-R|--reverse)$/.test(arg))], input);
    }
  },
  "vercel": ({ args, shell }) => {
    const [group, verb, file = ".env.local"] = new Arguments(args, "--environment --git-branch").operands;
    if (group === "env" && verb === "pull") overwrite(shell, [file]);
  },
  "ssh-keygen": ({ args, shell }) => {
    const given = new Arguments(args, "-f -t -b -C -N -m");
    if (given.has("-t -b -N")) overwrite(shell, given.values("-f"));
  },
  "apply_patch applypatch": ({ args, input, shell }) => {
    for (const write of parseApplyPatch(args[0] ?? input)) shell.emit(effectOfWrite(write, shell.path(write.path)));
  },
};

/** Writes those of the files that exist. Setting up a new secret is ordinary work, and replacing one is not. */
function overwrite(shell: Shell, files: string[]): void {
  for (const file of files) if (shell.trace.surroundings.disk.kind(shell.fullPath(file))) shell.write(file);
}

/** Where a file ends up that is copied to `target`, which may be a folder. */
function destination(shell: Shell, source: string, target: string, intoFolder: boolean): string {
  const isFolder = intoFolder || /(^|\/)\.{0,2}$/.test(target) ||
    shell.trace.surroundings.disk.kind(shell.fullPath(target)) === "folder";
  return isFolder ? `${target}/${basename(source)}` : target;
}

function copy({ name, args, shell }: Call): string {
  const valued = name === "scp" ? "-i -P -o -F -J -l -c" : "-t -S -m -o -g --target-directory --suffix";
  const given = new Arguments(args, valued), folder = given.value("-t --target-directory");
  const sources = folder ? given.operands : given.operands.slice(0, -1), target = folder ?? given.operands.at(-1) ?? "";
  if (name === "install" && given.has("-d")) return "";
  for (const source of sources) {
    const text = name === "scp" && REMOTE.test(source) ? UNKNOWN : shell.read(source, true);
    const path = destination(shell, source, target, !!folder || sources.length > 1);
    if (name === "mv") {
      const isLost = target === "/dev/null";
      shell.emit({ kind: "delete", path: shell.path(source), recursive: isLost, moves: !isLost });
    }
    if (name === "scp" && REMOTE.test(target)) continue;
    if (given.has("-n --no-clobber")) shell.emit({ kind: "touch", path: shell.path(path) });
    else shell.write(path, text, { copyOf: shell.path(source) });
  }
  return "";
}

function rsync({ args, shell }: Call): void {
  const valued = "-e -f --exclude --include --filter --exclude-from --include-from --files-from --rsh";
  const given = new Arguments(args, valued),
    sources = given.operands.slice(0, -1),
    target = given.operands.at(-1) ?? "";
  if (given.has("-n --dry-run")) return;
  for (const source of sources) {
    if (!REMOTE.test(source)) shell.read(source, true);
    if (REMOTE.test(target)) continue;
    const path = source.endsWith("/") ? target : `${target}/${basename(source)}`;
    if (args.some((arg) => arg.startsWith("--del"))) {
      shell.delete(`${path}/${UNKNOWN}`, true);
      const mayKeepGit = given.has("-f -C --filter --exclude-from --files-from") ||
        given.values("--exclude").some((pattern) => /\.git|^\.?\*\/?$/.test(pattern));
      if (!mayKeepGit) shell.delete(`${path}/.git`, true);
    }
    shell.write(path);
  }
}

function tar({ args: [first = "", ...rest], shell }: Call): void {
  const valued = "-f -C -T -X --file --directory --exclude --files-from --exclude-from";
  const given = new Arguments([first.startsWith("-") ? first : `-${first}`, ...rest], valued);
  const inFolder = shell.fork(given.value("-C --directory")), archive = given.value("-f --file") ?? "-";
  if (given.has("-x --extract")) return shell.emit({ kind: "touch", path: inFolder.cwd });
  if (!given.has("-c -r -u --create")) return;
  for (const file of given.operands) {
    inFolder.read(file, true);
    if (given.has("--remove-files")) inFolder.delete(file, true);
  }
  if (archive !== "-") shell.write(archive);
}
