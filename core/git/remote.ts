import { resolve } from "node:path";
import { FmgError } from "../fmg_error.ts";
import { fs } from "../platform/fs.ts";
import { runCommand } from "../platform/run_command.ts";
import { safeLine } from "../workers/hide_keys.ts";
import type { Repository } from "./repository.ts";
import { GIT_VARIABLES, gitText } from "./run_git.ts";

/** A remote's refs with the object that each names, and its default branch. */
export interface Listing {
  refs: Map<string, string>;
  head: string | undefined;
}

/** What a transfer may be given besides its arguments. */
interface Transfer {
  input?: string;
  env?: Record<string, string>;
  /** Code is far larger than fmg's state, and the user's hooks may run on it, so it gets this much more time. */
  isCode?: boolean;
}

const CODE_TIME_FACTOR = 10;

/** Git runs with no terminal, so these are the last ways in which it could ask for anything. */
const NO_DIALOGS = { SSH_ASKPASS_REQUIRE: "never", GCM_INTERACTIVE: "never" };

/** A fetch that writes only the refs that it names, whatever the user's settings say. */
const BARE_FETCH = [
  ...["fetch", "--quiet", "--stdin", "--no-write-fetch-head", "--no-tags", "--no-prune", "--refmap="],
  ...["--no-recurse-submodules", "--no-auto-maintenance", "--no-write-commit-graph"],
];

/** State has no history to negotiate about, and is gone again in a moment, so it is not worth compressing. */
const FOR_STATE = ["fetch.negotiationAlgorithm=noop", "core.alternateRefsCommand=:", "core.looseCompression=0"];

/** A remote, reached with the user's own Git settings and credentials. Nothing prompts, and every call has a deadline. */
export class Remote {
  /** A configured remote's name, or an address. */
  readonly address: string;
  /** The same without any password, to show and to store. */
  readonly name: string;

  constructor(readonly repository: Repository, given: string, readonly seconds: number, cwd = repository.root) {
    if (given.startsWith("-")) throw new FmgError("INVALID_INPUT", `"${given}" is not a remote's name or address.`);
    this.address = /^\.\.?(\/|$)/.test(given) && fs.existsSync(resolve(cwd, given)) ? resolve(cwd, given) : given;
    this.name = withoutCredentials(this.address);
  }

  /** Whether it is given by its name in the Git settings, and so may have remote-tracking branches. */
  get isNamed(): boolean {
    return /^\w[\w.-]*$/.test(this.address);
  }

  /** The refs that match `patterns`. `action` names what cannot be done if the remote does not answer. */
  async list(patterns: string[], action: string): Promise<Listing> {
    const { stdout, failure } = await this.#run(["ls-remote", "--symref", "--", this.address, ...patterns]);
    if (failure) throw await this.#unreachable(action, failure);
    const refs = [...stdout.matchAll(/^([0-9a-f]{40,64})\t(.+)$/gm)].map(([, id, ref]) => [ref!, id!] as const);
    return { refs: new Map(refs), head: /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(stdout)?.[1] };
  }

  /** Fetches `refspecs`, and gives Git's complaint if that fails. */
  async fetch(refspecs: string[], transfer: Transfer): Promise<string | undefined> {
    // A partial clone's filter would leave the state's one file behind.
    const args = transfer.isCode
      ? BARE_FETCH
      : [...FOR_STATE.flatMap((setting) => ["-c", setting]), ...BARE_FETCH, "--no-filter"];
    return (await this.#run([...args, "--", this.address], { ...transfer, input: `${refspecs.join("\n")}\n` })).failure;
  }

  /** Pushes one refspec and nothing with it, and gives Git's complaint if that fails. */
  async push(refspec: string, flags: string[], transfer: Transfer): Promise<string | undefined> {
    // A mirror refuses refspecs, and would keep a copy of the state ref, whose objects this clone does not store.
    const settings = this.isNamed
      ? ["-c", `remote.${this.address}.mirror=false`, "-c", `remote.${this.address}.fetch=^refs/fmg/*`]
      : [];
    const args = [...settings, "push", "--quiet", "--no-follow-tags", ...flags, "--", this.address, refspec];
    return (await this.#run(args, transfer)).failure;
  }

  async #run(args: string[], { input, env, isCode }: Transfer = {}): Promise<{ stdout: string; failure?: string }> {
    const chunks: Buffer[] = [];
    const { exit_code, stderr } = await runCommand(["git", ...args], {
      cwd: this.repository.root,
      timeoutSeconds: this.seconds * (isCode ? CODE_TIME_FACTOR : 1),
      env: { ...isCode ? { GIT_TERMINAL_PROMPT: "0" } : GIT_VARIABLES, ...NO_DIALOGS, ...env },
      input,
      // Git removes its lock files if it is asked to end.
      gently: true,
      onOutput: (chunk) => chunks.push(chunk),
    });
    const stdout = Buffer.concat(chunks).toString();
    return exit_code === 0 ? { stdout } : { stdout, failure: gistOf(stderr) || `Git exited with ${exit_code}` };
  }

  async #unreachable(action: string, failure: string): Promise<FmgError> {
    const remotes = (await gitText(this.repository.root, ["remote"])).split("\n").filter(Boolean);
    if (remotes.includes(this.address) || /[/:]/.test(this.address)) {
      return new FmgError(
        "REMOTE_UNAVAILABLE",
        `Cannot ${action}: "${this.name}" cannot be read (${failure}). Local work is not affected. ` +
          `Try again when "git ls-remote ${this.name}" works without a prompt.`,
      );
    }
    const advice = remotes.length > 0
      ? `Name one of: ${remotes.join(", ")}`
      : 'Add one with "git remote add origin URL"';
    return new FmgError("NOT_FOUND", `Cannot ${action}: there is no remote "${this.name}". ${advice}.`);
  }
}

function withoutCredentials(text: string): string {
  return text.replace(/\b(https?:\/\/)[^\s/@]+@/g, "$1");
}

/** Git's and the host's words on one line, without the stock advice. */
function gistOf(stderr: string): string {
  const stock = /^(hint:|To |error: failed to push some refs|Please make sure you have|and the repository exists)/;
  const lines = stderr.split("\n").filter((line) => !stock.test(line)).map((line) =>
    line.replace(/^(fatal|fmg): /, "")
  );
  return safeLine(withoutCredentials(lines.join(" ")), 600).replace(/\.$/, "");
}
