import { resolve } from "node:path";
import type { SyntaxNode } from "unbash";
import type { Repository } from "../../git/repository.ts";
import type { GuardRule } from "../denial.ts";
import type { Effect } from "../effect.ts";
import { isWithin, pathFrom } from "../paths.ts";
import type { Surroundings } from "../surroundings.ts";
import { ALL_CHANGES, ANY_UNKNOWN, UNKNOWN, UNSET } from "../unknown_text.ts";
import { Budget } from "./budget.ts";

/** How commands are followed. Each call gives what would be printed. Programs reach the interpreter through this. */
export interface Interpreter {
  runNode(shell: Shell, node: SyntaxNode, input: string): string;
  runScript(shell: Shell, script: string, input: string): string;
  runCommand(shell: Shell, argv: string[], input: string): string;
}

/** What all the shells of one command line share. */
export class Trace {
  readonly effects: Effect[] = [];
  readonly budget = new Budget();
  /** The text of files written earlier on the line. */
  readonly files = new Map<string, string>();
  /** The branch that is checked out at this point of the line, by Git folder. */
  readonly branches = new Map<string, string>();
  /** The repositories whose branch was needed and only Git can tell, by Git folder. */
  readonly reftables = new Map<string, Repository>();
  readonly functions = new Map<string, SyntaxNode>();
  /** The functions that are being followed. */
  readonly calling = new Set<string>();
  /** What `trap` has left to run at the end. */
  readonly traps: (() => void)[] = [];

  constructor(readonly surroundings: Surroundings, readonly interpreter: Interpreter) {}
}

/** A folder of this machine, and where a container sees it. */
export interface Mount {
  outside: string;
  inside: string;
}

/** What a shell or a login sets, and a hook's own environment may lack. */
const SET_BY_SHELL = /^(\W|_|0|USER|LOGNAME|E?UID|S?RANDOM|PPID|HOSTNAME|SECONDS|OLDPWD|BASH_\w*|\w+TYPE)$/;

/** The state of one imagined shell process. Nothing is ever run: what would happen is recorded as effects. */
export class Shell {
  /** Keeps its ".." segments, like an effect's path. */
  cwd: string;
  /** Where the shell really is, after a `cd` that would fail. */
  strandedIn: string | undefined;
  /** $1, $2 and so on. */
  parameters: string[];
  /** What `pushd` has saved. */
  folderStack: string[];
  /** Set in a container, whose files are not this machine's except for these folders. */
  mounts: Mount[] | undefined;
  /** After an unread script was sourced, or `set -u`, a variable is not taken to be empty. */
  assumesVariablesSet: boolean;
  readonly #variables = new Map<string, string[]>();

  constructor(readonly trace: Trace, private readonly parent?: Shell) {
    this.cwd = parent?.cwd ?? trace.surroundings.cwd;
    this.parameters = parent?.parameters ?? [];
    this.folderStack = parent?.folderStack ?? [];
    this.mounts = parent?.mounts;
    this.assumesVariablesSet = parent?.assumesVariablesSet ?? false;
  }

  /** A child process, started in `folder` if one is given. Its changes to variables and the folder stay its own. */
  fork(folder?: string): Shell {
    const child = new Shell(this.trace, this);
    if (folder) child.cwd = this.path(folder);
    return child;
  }

  /** A variable's values: several for an array. */
  get(name: string): string[] {
    if (name === "PWD") return [this.fullPath(".")];
    if (name === "@" || name === "*") return this.parameters;
    if (/^[1-9]\d*$/.test(name)) return [this.parameters[Number(name) - 1] ?? UNSET];
    return this.#assigned(name) ?? [this.#inherited(name)];
  }

  set(name: string, ...values: string[]): void {
    this.#variables.set(name, values);
  }

  /** Where an argument points from the working folder. */
  path(argument: string): string {
    return this.trace.budget.charge(pathFrom(this.cwd, argument));
  }

  /** The same without "." and ".." segments. */
  fullPath(argument: string): string {
    const path = this.path(argument);
    return path.startsWith("/") ? resolve(path) : path.replace(/\/\.$/, "");
  }

  /** Runs a program, past any function of that name. */
  run(argv: string[], input = ""): string {
    return this.trace.interpreter.runCommand(this, argv, input);
  }

  runScript(script: string, input = ""): string {
    return this.trace.interpreter.runScript(this, script, input);
  }

  /** Records an effect, as far as it reaches this machine. */
  emit(effect: Effect): void {
    const felt = this.mounts ? this.#outsideContainer(effect, this.mounts) : effect;
    if (!felt) return;
    this.trace.budget.step();
    this.trace.effects.push(felt);
  }

  hazard(rule: GuardRule, reason: string, alternative: string): void {
    this.emit({ kind: "hazard", denial: { rule, reason, alternative } });
  }

  /** Changes the checkout that the shell is in, or its history, in a way that names no file. */
  change(command: string): void {
    this.emit({ kind: "change", command, folder: this.fullPath(".") });
  }

  /** Reads a file, and gives its text as far as this command line has written it. */
  read(file: string, searches = false): string {
    const text = this.textOf(file) ?? UNKNOWN;
    // A new file whose whole text stands in the command reveals nothing.
    const isShown = !ANY_UNKNOWN.test(text) && !this.trace.surroundings.disk.kind(this.fullPath(file));
    if (file !== "" && !isShown) this.emit({ kind: "read", path: this.path(file), searches });
    return text;
  }

  /** What this command line has written to a file. */
  textOf(file: string): string | undefined {
    const text = this.trace.files.get(this.fullPath(file));
    return text && this.trace.budget.charge(text);
  }

  /** Writes a file. `replaces` is "" to append. */
  write(file: string, text = UNKNOWN, options: { replaces?: string; copyOf?: string } = {}): void {
    if (file === "" || /^\/dev\/(null|std(out|err)|tty|fd\/\d+)$/.test(file)) return;
    this.emit({ kind: "write", path: this.path(file), text, ...options });
    const earlier = options.replaces === undefined ? "" : this.textOf(file) ?? "";
    this.trace.files.set(this.fullPath(file), earlier + text);
  }

  delete(file: string, recursive: boolean): void {
    if (file === "") return;
    if (file.endsWith(ALL_CHANGES)) {
      const alternative = 'Set them aside with "git stash push -u", or remove those that you made by name.';
      this.hazard("discard-work", "This deletes every file that Git lists as changed or untracked.", alternative);
    }
    this.emit({ kind: "delete", path: this.path(file), recursive });
    if (this.strandedIn && recursive) this.emit({ kind: "delete", path: pathFrom(this.strandedIn, file), recursive });
  }

  #outsideContainer(effect: Effect, mounts: Mount[]): Effect | undefined {
    const path = "path" in effect ? effect.path : this.cwd;
    const mount = path.startsWith("/") ? mounts.findLast(({ inside }) => isWithin(resolve(path), inside)) : undefined;
    if ("path" in effect) return mount && { ...effect, path: mount.outside + resolve(path).slice(mount.inside.length) };
    if (effect.kind === "force-ref") return effect;
    const rule = effect.kind === "hazard" && effect.denial.rule;
    return rule === "drop-database" || rule === "discard-work" && mount ? effect : undefined;
  }

  #assigned(name: string): string[] | undefined {
    return this.#variables.get(name) ?? (this.parent && this.parent.#assigned(name));
  }

  #inherited(name: string): string {
    const { environment, home } = this.trace.surroundings;
    if (name === "HOME") return home;
    const value = Object.hasOwn(environment, name) ? environment[name] : undefined;
    if (name === "SHELL" || name === "BASH") return "sh";
    // Only paths are taken over, so that no denial can quote a secret from the environment.
    if (value) return value.startsWith("/") ? value : UNKNOWN;
    return this.assumesVariablesSet || SET_BY_SHELL.test(name) ? UNKNOWN : UNSET;
  }
}
