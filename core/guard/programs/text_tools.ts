import { ALL_CHANGES, UNKNOWN } from "../unknown_text.ts";
import { Arguments } from "./arguments.ts";
import { type Call, lines, type Program, type Programs, readAll, unknownOutput } from "./program.ts";

/**
 * After a filter, a listing of everything is a listing of some of it. But Git's list of changes stays whole through a
 * `script` that names nothing, and so only picks a column or a status. Files that are deleted already hold no work.
 */
function narrowed(text: string, script = ""): string {
  const some = text.replace(/\/\*$/gm, `/${UNKNOWN}`);
  return /\w\w|D/.test(script.replace(/print|NF/g, "")) ? some.replaceAll(ALL_CHANGES, UNKNOWN) : some;
}

/** A program that shows its files in some other form. */
const viewer: Program = (call) => unknownOutput(readAll(call, new Arguments(call.args).operands));

const SEARCH_FLAGS = "-e -f -m -A -B -C --regexp --file --max-count --context --after-context --before-context " +
  "--include --exclude --exclude-dir";
const RIPGREP_FLAGS = "-g -t -T -r -j -M --glob --iglob --type --type-not --replace --max-depth --sort --ignore";

/** Programs that show, search and edit text. */
export const TEXT_TOOLS: Programs = {
  "cat tac bat batcat less more envsubst": (call) => readAll(call, new Arguments(call.args).operands),
  "head tail": (call) =>
    narrowed(readAll(call, new Arguments(call.args, "-n -c --lines --bytes").operands)).replaceAll(
      ALL_CHANGES,
      UNKNOWN,
    ),
  "cut uniq paste column": (call) => narrowed(readAll(call, new Arguments(call.args, "-d -f -c -b -s").operands)),
  "sort": (call) => {
    const given = new Arguments(call.args, "-k -t -o -S -T"), text = readAll(call, given.operands);
    for (const path of given.values("-o --output")) call.shell.write(path, text);
    return text;
  },
  "tr": ({ input }) => narrowed(input),
  "nl rev fold fmt pr od xxd hexdump hd strings base32 diff sdiff colordiff comm join zcat gzip xz bzip2 zstd iconv":
    viewer,
  "vi vim nvim view nano emacs ed ex code open xdg-open": viewer,
  "base64": (call) => {
    const given = new Arguments(call.args, "-w"), text = readAll(call, given.operands);
    if (given.has("-d -D --decode") && /^[\w+/=\s]+$/.test(text)) return Buffer.from(text, "base64").toString();
  },
  "grep egrep fgrep zgrep ggrep": (call) => search(call, SEARCH_FLAGS),
  "rg ag ack": (call) => search(call, `${SEARCH_FLAGS} ${RIPGREP_FLAGS}`),
  "sed gsed": sed,
  "awk gawk mawk nawk": (call) => {
    const given = new Arguments(call.args, "-F -v -f -i"), files = given.operands.slice(given.has("-f") ? 0 : 1);
    const text = readAll(call, files.filter((file) => !/^\w+=/.test(file)));
    if (given.value("-i") === "inplace") editInPlace(call, files, "");
    const command = /\bsystem\("([^"]*)"\)/.exec(given.operands[0] ?? "")?.[1];
    if (command) call.shell.fork().runScript(command);
    return narrowed(text, given.operands[0]);
  },
  "jq yq": (call) => {
    const given = new Arguments(call.args.filter((arg) => !/^(e|eval)$/.test(arg)), "--arg --argjson --indent -o -p");
    const [script = "", ...files] = given.operands.slice(given.values("--arg --argjson").length);
    if (given.has("-i --inplace")) editInPlace(call, files, script);
    return unknownOutput(readAll(call, files));
  },
  "openssl": ({ args, shell }) => {
    const prints = /^(rsa|ec|pkey|pkcs8|pkcs12|enc|base64)$/.test(args[0] ?? "") &&
      !args.some((arg) => /^-(pubout|pubin|out|nokeys)$/.test(arg)) &&
      (args.includes("-text") || !args.includes("-noout"));
    if (prints && args.includes("-in")) shell.read(args[args.indexOf("-in") + 1] ?? "");
  },
};

/** Changes files by a script in sed's language, of which only what it puts in counts as written. */
export function editInPlace({ shell }: Call, files: string[], script: string): void {
  const inserted = script.replace(/(^|[;\n ])s([/|#,@:~!]).{0,4096}?(?<!\\)\2/g, "$1").replace(/^\/.*\/d$/gm, "");
  for (const file of files) shell.write(file, `${inserted}\n${UNKNOWN}`, { replaces: UNKNOWN });
}

function search(call: Call, valued: string): string {
  const given = new Arguments(call.args, valued);
  const files = given.operands.slice(given.has("-e -f --regexp --files") ? 0 : 1);
  const roots = files.length > 0 ? files : ["."];
  // "--file" is a flag of its own, and no short form of these.
  if (given.has("-l -L") || call.args.some((arg) => /^--files(-with(out)?-match(es)?)?$/.test(arg))) {
    return lines(roots.map((root) => `${root}/${UNKNOWN}`));
  }
  if (given.has("-q -c --quiet --count")) return `${UNKNOWN}\n`;
  for (const glob of given.values("--include -g --glob --iglob").filter((glob) => !glob.startsWith("!"))) {
    for (const root of roots) call.shell.read(`${root}/${glob}`, true);
  }
  return narrowed(readAll(call, files, true), call.args.filter((arg) => !/^-[a-zA-Z]+$/.test(arg)).join(" "));
}

function sed(call: Call): string {
  // The suffix of -i is attached in GNU sed, and in BSD sed is the next argument, usually empty.
  const args = call.args.filter(Boolean).map((arg) => arg.replace(/^(-[nErsuz]*i).+/, "$1"));
  const given = new Arguments(args, "-e -f -l --expression --file"), hasScript = given.has("-e -f --expression --file");
  const scripts = hasScript ? given.values("-e --expression") : given.operands.slice(0, 1);
  const files = given.operands.slice(hasScript ? 0 : 1);
  if (!given.has("-i --in-place")) return narrowed(readAll(call, files), scripts.join("\n"));
  editInPlace(call, files, scripts.join("\n"));
  return "";
}
