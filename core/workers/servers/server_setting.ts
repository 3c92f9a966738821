import * as v from "valibot";
import { roleName } from "../../config/extension_names.ts";
import { argv, integer, list, name } from "../../fields.ts";
import { redactSecrets } from "../../guard/credentials.ts";
import { KEY_VARIABLES } from "../../platform/spawn.ts";
import { isServerUrl } from "../server_url.ts";

const LOOPBACK = /^http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$)/i;

/** A variable's name. Capitals tell it from a token that was pasted in its place. */
function variable() {
  return v.pipe(
    v.string(),
    v.regex(/^[A-Z][A-Z0-9_]{0,63}$/, "must name an environment variable, in capitals, and never hold its value"),
    v.check((given) => !KEY_VARIABLES.includes(given), "is a model provider's key, which goes only to that provider"),
    v.check((given) => !/^(PATH|HOME|USER|SHELL|TMPDIR)$/.test(given), "is no secret, and every server gets it"),
  );
}

/** What an outside MCP server may be called. Its tools' names start with this. */
export function serverName() {
  return v.pipe(
    v.string(),
    v.regex(/^[a-z][\w-]{0,23}$/i, "must be up to 24 letters, digits and hyphens"),
    v.toLowerCase(),
  );
}

/** An outside MCP server, as the config names it. */
export function serverDefinition() {
  return v.pipe(
    v.strictObject({
      command: v.optional(v.pipe(
        argv(),
        v.check(
          (words) => words.every((word) => redactSecrets(word) === word),
          "holds a secret. Name its variable in env",
        ),
      )),
      // The usual message would repeat what was given, which may be the secret itself.
      env: v.optional(
        v.pipe(v.unknown(), v.check(Array.isArray, "must be a list of variables' names"), list(variable(), 32)),
      ),
      url: v.optional(v.pipe(
        name(),
        v.check(isServerUrl, "must be an http:// or https:// address with no password or query"),
        v.check((url) => /^https:/i.test(url) || LOOPBACK.test(url), "must be https://, unless it is on this machine"),
      )),
      token_env: v.optional(variable()),
      headers_env: v.optional(v.record(v.pipe(v.string(), v.regex(/^[\w-]+$/, "must be a header's name")), variable())),
      roles: v.pipe(list(v.pipe(name(), v.transform(roleName)), 256), v.minLength(1, "needs at least one role")),
      tools: v.optional(list(name(), 256)),
      timeout_seconds: v.optional(integer(1, 3600), 60),
    }),
    v.check(({ command, url }) => !command !== !url, "needs either a command or a url"),
    v.check(({ url, env }) => !url || !env, "has a url, so its secret goes in token_env or headers_env"),
    v.check(
      ({ command, token_env, headers_env }) => !command || !token_env && !headers_env,
      "has a command, so its secrets go in env",
    ),
  );
}

/** An entry of `mcp_servers`. */
export type ServerDefinition = v.InferOutput<ReturnType<typeof serverDefinition>>;
