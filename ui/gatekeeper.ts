import { timingSafeEqual } from "node:crypto";
import { FmgError } from "../core/fmg_error.ts";
import { isLoopback } from "../core/loopback.ts";
import { readTextFile } from "../core/platform/files.ts";

/** Who is calling: a program with the API token, which agents may hold, or the person whom `fmg ui` signed in. */
export type Holder = "token" | "sign-in";

/** How long the browser has to start. */
const CODE_LIFE_MS = 120_000;

/**
 * Decides who a request is from. The sign-in key lives only in this process and in the operator's browser. It is no
 * cookie, since a browser would send that to every port of this machine, an agent's development server included.
 */
export class Gatekeeper {
  /** Undefined where there is no dashboard. */
  readonly key: string | undefined;
  #code: { secret: string; expires: number } | undefined;

  /** Without a `tokenFile`, no token is asked for. */
  constructor(readonly tokenFile: string | null, signsIn: boolean) {
    this.key = signsIn ? newSecret() : undefined;
  }

  /** A secret that can be traded for the key once. It is for the browser's command line, which anyone can read. */
  issueCode(): string {
    this.#code = { secret: newSecret(), expires: Date.now() + CODE_LIFE_MS };
    return this.#code.secret;
  }

  /** Trades the secret of a link, which is the key itself or a code, for the key. */
  signIn(secret: string): string {
    if (isSame(secret, this.key)) return this.key!;
    if (!isSame(secret, this.#code?.secret) || Date.now() > this.#code!.expires) {
      throw new FmgError("UNAUTHORIZED", 'This link no longer signs in. Open the one that "fmg ui" printed.');
    }
    this.#code = undefined;
    return this.key!;
  }

  /** Reads an Authorization header. The token's file is read each time, so that replacing it shuts the old one out. */
  identify(authorization: string | undefined): Holder {
    const secret = /^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1] ?? "";
    if (isSame(secret, this.key)) return "sign-in";
    const token = this.tokenFile && readTextFile(this.tokenFile);
    if (this.tokenFile === null || isSame(secret, token?.trim())) return "token";
    if (token === null) {
      throw new FmgError(
        "UNAUTHORIZED",
        "The token's file is gone. If the repository was moved, start the server again.",
      );
    }
    throw new FmgError(
      "UNAUTHORIZED",
      'Send "Authorization: Bearer TOKEN", with the contents of the file fmg/token in the repository\'s Git folder.',
    );
  }
}

/** Refuses what another site's page could send: under its own name pointed at this machine, or across origins. */
export function requireSameMachine(host: string | undefined, origin: string | undefined): void {
  if (!isLoopback(host?.toLowerCase().replace(/:\d{1,5}$/, "") ?? "")) {
    throw new FmgError("FORBIDDEN", "The Host header must name this machine, as 127.0.0.1 or localhost.");
  }
  if (origin !== undefined && origin.toLowerCase() !== `http://${host!.toLowerCase()}`) {
    throw new FmgError("FORBIDDEN", "Pages of other origins may not call this server.");
  }
}

function newSecret(): string {
  return Buffer.from(crypto.getRandomValues(new Uint8Array(24))).toString("hex");
}

function isSame(given: string, secret: string | undefined): boolean {
  if (!secret) return false;
  const [one, other] = [Buffer.from(given), Buffer.from(secret)];
  return one.length === other.length && timingSafeEqual(one, other);
}
