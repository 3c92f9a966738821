import { dirname } from "node:path";
import type { Shell } from "../shell/shell.ts";
import { UNKNOWN, UNSET } from "../unknown_text.ts";
import { type CodeCall, filled, joined, textsOf } from "./code_reader.ts";

type Meaning = (call: CodeCall, shell: Shell) => string[];

const home: Meaning = (_, shell) => shell.get("HOME");
const temp: Meaning = (_, shell) => shell.trace.surroundings.tempFolders.slice(0, 1);

/** The path that a function is given, or that a method belongs to. */
export function subjectOf({ args: [first], receiver }: CodeCall): string[] {
  return first && /^(path|file|src)$/.test(first.key ?? "path") ? first.texts : receiver;
}

/** The standard libraries' ways to make a path, by the end of their chain of names. */
const MEANINGS: [chain: RegExp, meaning: Meaning][] = [
  [/(\b(Path|Dir)\.home|\bhomedir)$/, home],
  [/\b(getcwd|cwd|Dir\.pwd)$/, (_, shell) => [shell.fullPath(".")]],
  [/\b(gettempdir|tmpdir|sys_get_temp_dir)$/, temp],
  [
    /\b(mkdtemp(Sync)?|mktmpdir|TemporaryDirectory(\(…?\)\.name)?)$/,
    (call, shell) => [`${temp(call, shell)[0]}/${UNKNOWN}`],
  ],
  [
    /\b((environ|ENV|env|_SERVER)\.(\[\]|get|fetch)|getenv)$/,
    ({ args: [name, fallback] }, shell) => variable(shell, name?.texts[0], fallback?.texts),
  ],
  [/\bprocess\.env\.\w+$/, ({ name }, shell) => variable(shell, name)],
  [
    /\b(expanduser|expand_path|expandvars)$/,
    (call, shell) => subjectOf(call).map((path) => path.replace(/^(~|\$HOME)(?=\/|$)/, () => home(call, shell)[0]!)),
  ],
  [/\b(Path|(path|File|require\(…\))\.(join|resolve))$|^(join|resolve)$/, ({ args }) => joined(args.map(textsOf), "/")],
  // A command that is split into words is read as the line that it was.
  [/\bshlex\.split$/, subjectOf],
  [/^…\.split$/, ({ receiver, args }) => args.length === 0 ? receiver : [UNKNOWN]],
  [/\.joinpath$/, ({ receiver, args }) => joined([receiver, ...args.map(textsOf)], "/")],
  [/\b(str|String|text|abspath|realpath|normpath|resolve|absolute|as_posix|to_s|quote|sorted|list)$/, subjectOf],
  [
    /\b(dirname|parent)$/,
    (call, shell) => subjectOf(call).map((path) => path.endsWith(UNKNOWN) ? UNKNOWN : dirname(shell.fullPath(path))),
  ],
  [
    /\.format$/,
    ({ receiver, args }) => receiver.map((text) => filled(text, /\{\w*\}/g, args.map(({ texts }) => texts[0]!))),
  ],
  // A loop over a listing mostly tests each file, so only the folder is taken as known.
  [
    /\b(glob\.i?glob|globSync|Dir\.glob)$|^glob$/,
    (call) => subjectOf(call).map((path) => path.replace(/\*+/g, UNKNOWN)),
  ],
  [/\.(r?glob|iterdir)$/, ({ receiver }) => joined([receiver, [UNKNOWN]], "/")],
];

/** What a call in inline code comes to, if it makes a path. */
export function valueOfCall(call: CodeCall, shell: Shell): string[] | undefined {
  return MEANINGS.find(([chain]) => chain.test(call.chain))?.[1](call, shell);
}

/** Unlike a shell, these languages do not read a missing variable as empty. */
function variable(shell: Shell, name = "", fallback = [UNKNOWN]): string[] {
  const values = shell.get(name);
  return values[0] === UNSET ? fallback : values;
}
