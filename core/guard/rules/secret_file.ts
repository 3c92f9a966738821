import { basename, normalize } from "node:path";
import { stateFolder } from "../../config/locations.ts";
import { findCredential } from "../credentials.ts";
import { hasWildcard, isWithin, matchesGlob } from "../paths.ts";
import type { Surroundings } from "../surroundings.ts";
import { quoted } from "../unknown_text.ts";
import { type FileEffect, filesOf, isListed, pathOf, type RuleCheck, targetOf, tempFolderOf } from "./rule_check.ts";

/** Names that say that a file is a template, public, encrypted or source code. */
const HARMLESS_NAMES = [
  /(^|[._-])(examples?|samples?|templates?|tmpl|tpl|schema|enc|encrypted|sops|pub|public|pubkey)([._-]|$)/,
  /\.(dist|defaults?|[cm]?[jt]sx?|py|rb|go|rs|java|md|rst|html|gpg|age|j2)$/,
];

/** Folders whose files are published, made for tests, or filled in later. */
const HARMLESS_FOLDER = /\/(node_modules|site-packages|testdata|fixtures|__fixtures__|__tests__|templates|locales)\//;

const SECRET_NAMES = [
  /^\.env([._-].*|\d*~?)$|\.env$|^\.dev\.vars$/,
  /^id_(rsa|dsa|ecdsa|ed25519)|_(rsa|ed25519)$|^ssh_host_\w+_key$|\.(p12|pfx|p8|ppk|jks|keystore|kdbx)$/,
  /^([._]netrc|\.pgpass|\.git-credentials|\.pypirc|\.htpasswd|\.vault-token|\.s3cfg|\.my\.cnf|kubeconfig)$/,
  /^\.?(secrets?|credentials)(\.(local|prod|production|dev|staging))?\.(json|ya?ml|toml|ini|txt|tfvars|properties)$/,
  /^\.secrets$|^(client_secret|.*service[-_]?account).*\.json$|\.tfstate(\.backup)?$|^master\.key$/,
];

/** Where tools keep their credentials. */
const SECRET_PLACES = [
  /\/\.ssh(\/(?!(config|known_hosts.*|authorized_keys|allowed_signers|.*\.pub)$)[^/]+)?$/,
  /\/\.(aws|gnupg|kube|password-store)$|\/\.aws\/(credentials|sso\/.*)$|\/\.(gnupg|password-store)\/(?!.*\.conf$)/,
  /\/\.(kube\/config|docker\/config\.json|config\/gh\/hosts\.yml|codex\/auth\.json|gemini\/oauth_creds\.json)$/,
  /\/\.(cargo|gem|terraform\.d)\/credentials[^/]*$|\/\.config\/gcloud\/.*(credentials|tokens)|\/\.azure\/.*token/,
  /\/(huggingface\/(stored_)?tokens?|rclone\.conf|(\.?composer|share\/opencode)\/auth\.json|\.vault_pass(\.txt)?)$/,
  /^(\/private)?\/etc\/(g?shadow|ssl\/private\/.*)$|^\/proc\/[^/]+\/environ$|^\/run\/secrets\//,
];

/** A data file in a folder called "secrets". */
const IN_SECRETS_FOLDER = /\/\.?secrets\/([\w-]+|[^/]+\.(json|ya?ml|toml|ini|txt|conf))$/;

/** Names that hold secrets in some projects and not in others. If the file can be read, its text decides. */
const DOUBTFUL_NAME = /\.(pem|key)$|^\.envrc$|^\.npmrc$/;
const CERTIFICATE_NAME =
  /(^|[._-])(ca|cacerts?|certs?|certificates?|crt|(full)?chain|bundle|csr|dhparams?)(?!.*key)([._-]|$)/;

/** What a pattern is tried on, to see whether it aims at secrets. */
const TYPICAL_NAMES = [".env", ".env.local", "id_rsa"];

/** Denies reading, writing and deleting files of secrets. Asking whether they exist passes. */
export const secretFile: RuleCheck = (effect, surroundings) => {
  if (!("path" in effect) || effect.kind === "touch") return;
  const target = targetOf(effect, surroundings), { disk } = surroundings;
  // Whole checkouts are kept in the temp folder too, and their secrets are real.
  const isScratch = (path: string) => tempFolderOf(path, surroundings) && !disk.repositoryAt(path);
  if (effect.kind !== "read" && target && isScratch(target.base)) return;
  // A search through a whole folder passes, so one through most of it does too.
  const matched = effect.kind === "read" && effect.searches && target?.rest.length ? [] : filesOf(effect, surroundings);
  // The name as typed counts too, because a link to a secret may be called ".env".
  const paths = [...matched, ...target ? [pathOf(target)] : [], normalize(effect.path)];
  const secret = paths.find((path) => isSecret(path, effect, surroundings));
  if (!secret) return;
  if (effect.kind === "read") {
    return {
      rule: "secret-file",
      reason: `${quoted(secret)} holds secrets, which must not enter an agent's context or leave their place.`,
      alternative: 'Read a template such as .env.example, test for a name with "grep -c NAME FILE", or let the ' +
        'program load the file itself, as with "--env-file".',
    };
  }
  const isFromTemplate = effect.kind === "write" && effect.copyOf &&
    matchesAny(HARMLESS_NAMES, basename(effect.copyOf));
  if (isFromTemplate && target && !disk.kind(target.base)) return;
  return {
    rule: "secret-file",
    reason: `${quoted(secret)} holds secrets, which only the operator may change: Git could not bring them back.`,
    alternative: "Put the setting, with a placeholder, in a template such as .env.example, and ask the operator to " +
      'fill it in. "cp -n" copies a template without overwriting.',
  };
};

function isSecret(path: string, effect: FileEffect, surroundings: Surroundings): boolean {
  const { config, disk, home, project, repository, cwd } = surroundings;
  if (path.length > 4096 || isListed(path, config.get("guard.not_secret_files"), surroundings)) return false;
  if (isListed(path, config.get("guard.secret_files"), surroundings)) return true;
  const lower = path.toLowerCase(), typed = basename(lower), name = typed.replaceAll("*", "");
  if (effect.kind !== "read" && lower.endsWith("/.ssh/authorized_keys")) return true;
  if (matchesAny(SECRET_PLACES, lower.replace(/(\/\*+)+$/, ""))) return true;
  if (path === `${home}/.npmrc` || path === `${stateFolder(repository, cwd)}/token`) return true;
  // The folders above the project say nothing about a file in it.
  const inner = project && isWithin(path, project) ? lower.slice(project.length) : lower;
  if (matchesAny(HARMLESS_NAMES, name) || HARMLESS_FOLDER.test(inner)) return false;
  if (hasWildcard(typed) && name.length > 2 && TYPICAL_NAMES.some((typical) => matchesGlob(typed, typical))) {
    return true;
  }
  // A Python environment may be a folder called ".env".
  if (matchesAny(SECRET_NAMES, name) || IN_SECRETS_FOLDER.test(inner)) return disk.kind(path) !== "folder";
  if (!DOUBTFUL_NAME.test(name)) return false;
  const text = disk.read(path);
  if (text !== undefined) return holdsSecret(name, text);
  if (name.startsWith(".") && !hasWildcard(typed)) return name === ".envrc" && effect.kind === "read";
  return name.endsWith(".key") || !CERTIFICATE_NAME.test(name);
}

function holdsSecret(name: string, text: string): boolean {
  if (!name.startsWith(".")) return text.includes("PRIVATE KEY") || !text.includes("-----BEGIN ");
  return findCredential(text) !== undefined || /(_auth|token|secret|password|_key) ?= ?["']?[^\s"'$]/i.test(text);
}

function matchesAny(patterns: RegExp[], text: string): boolean {
  return patterns.some((pattern) => pattern.test(text));
}
