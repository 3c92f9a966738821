import type { Scope } from "../../conflicts/scope.ts";
import { findCredential, redactSecrets } from "../../guard/credentials.ts";
import { printable } from "../../harmless.ts";
import { fs } from "../../platform/fs.ts";
import { hideKeys } from "../../workers/hide_keys.ts";
import { MOST } from "./payload.ts";

const PATH_MARK = "[local path]", HOST_MARK = "[this machine]";

/** A word that starts like a path of some machine's: `/a/b`, `~/a`, `C:\a`, `\\host\a` or a file URL. */
const PATH =
  /(?<![\w/.*}\])~-])(?:file:\/\/|~[\w-]*\/|\$HOME\/|[A-Za-z]:[\\/](?!\/)|\\\\\w|\/(?=[\w.@-]+\/[\w.@-]))[^\s"'`<>|,;()]*[^\s"'`<>|,;().:]/g;

/** The top folders of usual systems. Other absolute paths may be routes, and count only if they exist here. */
const SYSTEM_FOLDER = /^\/(home|Users|root|tmp|var|etc|usr|opt|mnt|srv|private|Volumes|nix|workspaces?)\//;

/** Takes secrets, local paths and this machine's name out of what agents wrote. */
export class Scrubber {
  readonly #checkouts: RegExp | undefined;
  readonly #home: RegExp | undefined;
  readonly #host: RegExp | undefined;

  /** A path inside one of the `checkouts` becomes relative to it, which means the same to every clone. */
  constructor(checkouts: string[]) {
    const anyOf = (texts: string[]) =>
      texts.sort((a, b) => b.length - a.length).map((text) => text.replace(/[^\w/ ]/g, "\\$&")).join("|");
    const folders = (paths: (string | undefined)[], rest: string) => {
      const real = paths.filter((path): path is string => !!path && path.length > 1);
      return real.length > 0
        ? new RegExp(`(?<![\\w.-])(?:file://)?(?:${anyOf(real)})(?![\\w-])${rest}`, "g")
        : undefined;
    };
    this.#checkouts = folders(checkouts, "(/(?=\\S))?");
    this.#home = folders([process.env.HOME], "[^\\s\"'`]*");
    // A name that is a plain word tells nothing, and would take that word out of every sentence.
    const host = process.getBuiltinModule("node:os").hostname();
    const names = [host, host.split(".")[0]!].filter((name) => name.length > 4 && /[\d.-]/.test(name));
    if (names.length > 0) this.#host = new RegExp(`(?<![\\w-])(?:${anyOf(names)})(?![\\w-])`, "gi");
  }

  /** Free text, as it may leave the machine. */
  text(text: string): string {
    return this.#scrub(text).slice(0, MOST.text).toWellFormed();
  }

  /** Whether all of these may leave as they are. Asking once for many is far cheaper than asking for each. */
  passes(texts: string[]): boolean {
    const joined = texts.join("\n");
    return this.#scrub(joined) === joined;
  }

  /** Whether a scope may leave. An altered key would meet the wrong work, so it goes as it is or not at all. */
  allows({ kind, key }: Scope): boolean {
    if (findCredential(key) || hideKeys(key) !== key || printable(key) !== key) return false;
    if ((kind === "env" || kind === "config") && key.includes("=") && redactSecrets(key) !== key) return false;
    return !/:\/\/[^\s/@]*:[^\s/@]+@/.test(key) && this.#withoutPaths(key, kind === "api") === key;
  }

  #scrub(text: string): string {
    // "Token::parse" is a name in code, and no assignment of a secret.
    const redacted = redactSecrets(printable(hideKeys(text)).replaceAll("::", "\0")).replaceAll("\0", "::");
    const scrubbed = this.#withoutPaths(redacted, false);
    return this.#host ? scrubbed.replace(this.#host, HOST_MARK) : scrubbed;
  }

  #withoutPaths(text: string, isRoute: boolean): string {
    let rest = this.#checkouts ? text.replace(this.#checkouts, (_, slash) => slash ? "" : PATH_MARK) : text;
    if (this.#home) rest = rest.replace(this.#home, PATH_MARK);
    return rest.replace(PATH, (path) => {
      const isLocal = !path.startsWith("/") || !isRoute && SYSTEM_FOLDER.test(path) ||
        fs.existsSync(path.split("/", 3).join("/"));
      return isLocal ? PATH_MARK : path;
    });
  }
}
