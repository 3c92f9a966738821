import { findToken, redactSecrets } from "../guard/credentials.ts";

/** Text that is fit to be committed. It is changed only if it holds a service's token or a private key. */
export function withoutTokens(text: string): string {
  return findToken(text) ? redactSecrets(text) : text;
}
