import { DOWNLOAD, UNKNOWN } from "../unknown_text.ts";
import { Arguments } from "./arguments.ts";
import { type Call, isStandardInput, type Programs, runsDownload } from "./program.ts";

const SCRIPT_NAME = /\.(ba)?sh$|\/(install(er)?|setup|bootstrap)$/;

/** Programs that run shell scripts. A script file is followed only if the same command line wrote it. */
export const SHELLS: Programs = {
  "sh bash zsh dash ksh ash mksh fish csh tcsh": (call) => {
    const args = call.args.map((arg) => arg.replace(/^\+(?=[a-zA-Z]$)/, "-"));
    const given = new Arguments(args, "-o -O --rcfile --init-file", { flagsFirst: true });
    const [first = "-", ...rest] = given.operands, shell = call.shell.fork();
    if (given.has("-n")) return "";
    if (given.has("-c --command")) {
      shell.set("0", rest[0] ?? call.name);
      shell.parameters = rest.slice(1);
      return shell.runScript(first, call.input);
    }
    shell.parameters = given.has("-s") ? given.operands : rest;
    if (given.has("-s") || isStandardInput(first)) return shell.runScript(call.input);
    return shell.runScript(shell.read(first), call.input);
  },
  "source .": ({ args: [file = ""], input, shell }) => {
    const script = isStandardInput(file) ? input : shell.read(file);
    if (script.includes(UNKNOWN)) shell.assumesVariablesSet = true;
    return shell.runScript(script);
  },
  "pwsh powershell": ({ args, input, shell }) => {
    const script = args.join(" "), fetches = /\b(iwr|irm|Invoke-WebRequest|Invoke-RestMethod|DownloadString)\b/i;
    if (fetches.test(script) && /\b(iex|Invoke-Expression)\b/i.test(script)) runsDownload(shell);
    if (input.startsWith(DOWNLOAD) && (args.length === 0 || args.at(-1) === "-")) runsDownload(shell);
  },
  "iex": ({ input, shell }) => {
    if (input.startsWith(DOWNLOAD)) runsDownload(shell);
  },
};

/** Follows a file that is run by its path, if this command line wrote a shell script there. */
export function runAsScript({ path, args, input, shell }: Call): string | void {
  const script = path.includes("/") ? shell.textOf(path) : undefined;
  if (script === undefined || !/^#!.*\b(ba|z|da)?sh\b/.test(script) && !SCRIPT_NAME.test(path)) return;
  const child = shell.fork();
  child.parameters = args;
  return child.runScript(script, input);
}
