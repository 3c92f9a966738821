/** A credential in some text. */
export interface Credential {
  /** Such as "a GitHub token". */
  kind: string;
  start: number;
  end: number;
}

interface Pattern {
  kind: string;
  /** If it has a group, that is the secret, and the match ends with it. */
  shape: RegExp;
  /** Whether a value of this shape is evidently real. Redaction does not ask: hiding too much costs nothing. */
  isReal(value: string, match: string): boolean;
}

const PLACEHOLDER =
  /example|sample|placeholder|dummy|fake|change.?(me|this|it)|replace|your|redacted|not.?a?.?real|x{5}|0{8}|\*{3}|\.{3}|todo/i;
const COUNTING = /12345678|abcdefgh/i;
const LOCAL_HOST = /@(localhost|127\.|0\.0\.0\.0|\[::1\]|[\w-]+(?![\w.-])|[\w.-]*\.(local|test|localhost)\b)/i;

/** Documentation's stand-ins say so, or repeat a few characters. */
function isNoPlaceholder(value: string): boolean {
  return !PLACEHOLDER.test(value) && new Set(value.slice(-16)).size > 5;
}

/** Generated secrets switch between letters, capitals and digits far more often than names and words do. */
function looksGenerated(value: string): boolean {
  if (!isNoPlaceholder(value) || COUNTING.test(value) || /test|mock/i.test(value) || !/\d/.test(value)) return false;
  const runs = value.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  return value.length >= 20 && runs.length >= value.length * 0.3 && !/^(0x|pk_|phc_|\.{0,2}\/)/.test(value);
}

function token(kind: string, shape: RegExp): Pattern {
  return { kind, shape, isReal: isNoPlaceholder };
}

/** Credentials that their own shape gives away. */
const TOKENS: Pattern[] = [
  {
    kind: "a private key",
    shape:
      /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[^-]|-(?!----)){0,16384}(?:-----END [A-Z0-9 ]+-----)?/g,
    isReal: (block) => {
      const body = /^[^]{0,200}?([A-Za-z0-9+/]{40})/.exec(block)?.[1];
      return body !== undefined && new Set(body).size > 5;
    },
  },
  token("a GitHub token", /\b(?:gh[pousr]_[A-Za-z0-9]{30,255}|github_pat_\w{40,255})/g),
  token("a GitLab token", /\bgl(?:pat|rt|dt)-[\w-]{20,255}/g),
  token("an AWS access key", /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g),
  token("an Anthropic key", /\bsk-ant-[a-z]{2,8}\d\d-[\w-]{24,255}/g),
  token("an OpenAI key", /\bsk-(?:(?:proj|svcacct|admin|or-v1)-[\w-]{32,255}|[A-Za-z0-9]{32,255})/g),
  token("a Stripe key", /\b(?:[sr]k_live_[A-Za-z0-9]{16,255}|whsec_[A-Za-z0-9]{32,255})/g),
  token("a Slack token", /\b(?:xox[abeprs]|xapp)-\d[\w-]{20,255}|hooks\.slack\.com\/services\/T\w+\/B\w+\/\w{20,64}/g),
  token("a Google key", /\b(?:AIza[\w-]{35}|GOCSPX-[\w-]{28}|ya29\.[\w-]{40,255})/g),
  token("a package registry token", /\b(?:npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{50,255}|dckr_pat_[\w-]{24,64})/g),
  token("a SendGrid key", /\bSG\.[\w-]{22}\.[\w-]{43}/g),
  token("a service token", /\b(?:hf|gsk|dop_v1|shpat|shpss|sbp|lin_api|ntn)_[A-Za-z0-9]{32,255}|\bhvs\.[\w-]{24,255}/g),
  token("an age key", /\bAGE-SECRET-KEY-1[A-Z0-9]{58}/g),
];

/** Those, and values that only their place marks as secret. */
const PATTERNS: Pattern[] = [
  ...TOKENS,
  {
    kind: "a password in a URL",
    shape: /:\/\/[^\s:/@"']{0,128}:([^\s/@"']{1,256})(?=(@[\w.[\]:-]{1,128}))/g,
    isReal: (password, match) =>
      password.length >= 8 && /\d/.test(password) && !/^[$%]|[<{]|^pass(word)?\d*$/i.test(password) &&
      /[A-Z]/.test(password) && !PLACEHOLDER.test(password) && !LOCAL_HOST.test(match),
  },
  {
    kind: "a bearer token",
    shape: /\b(?:Bearer|Authorization: (?:Basic|token)) ([\w.+/=-]{8,4096})/gi,
    // A JSON web token in source is nearly always a test's, and expires.
    isReal: (value) => !value.startsWith("eyJ") && looksGenerated(value),
  },
  {
    kind: "a secret value",
    // A name, an optional type, an assignment in any common syntax, and the value.
    shape:
      /(?:passw(?:or)?d|secret|token|(?:api|access|secret|private|auth|account)[_-]?key)\\?["']?(?:: ?(?:string|&?str))?[ \t]{0,8}(?::=|=>|[:=])[ \t]{0,8}\\?["'`]?([^\s"'`\\,;&(){}<>$]{4,4096})/gi,
    isReal: (value) => !/^eyJ|^\w+(\.\w+)+$|:\/\//.test(value) && looksGenerated(value),
  },
  {
    kind: "a password",
    shape: /--(?:password|token|api-key|secret) ["']?([^\s"'$-][^\s"']{0,4096})/g,
    isReal: () => false,
  },
];

function* matchesIn(text: string, patterns = PATTERNS): Generator<Credential & { isReal(): boolean }> {
  for (const { kind, shape, isReal } of patterns) {
    for (const match of text.matchAll(shape)) {
      const [whole, value = whole, after = ""] = match, end = match.index + whole.length;
      yield { kind, start: end - value.length, end, isReal: () => isReal(value, whole + after) };
    }
  }
}

/** The first evidently real credential in `text` that `known` does not hold too. Placeholders do not count. */
export function findCredential(text: string, known: () => string = () => ""): Credential | undefined {
  let knownText: string | undefined;
  for (const match of matchesIn(text)) {
    if (match.isReal() && !(knownText ??= known()).includes(text.slice(match.start, match.end))) return match;
  }
}

/** The first service's token or private key in `text`. */
export function findToken(text: string): Credential | undefined {
  for (const match of matchesIn(text, TOKENS)) if (match.isReal()) return match;
}

/** `text` with everything shaped like a credential replaced by "[redacted]". */
export function redactSecrets(text: string): string {
  let redacted = "", position = 0;
  for (const { start, end } of [...matchesIn(text)].sort((a, b) => a.start - b.start)) {
    if (start >= position) redacted += `${text.slice(position, start)}[redacted]`;
    position = Math.max(position, end);
  }
  return redacted + text.slice(position);
}
