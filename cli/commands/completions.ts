import { FmgError } from "../../core/fmg_error.ts";
import { command } from "../command.ts";
import { print } from "../output.ts";

/** Each shell's script asks `fmg __complete WORD...`, so it stays right when fmg is upgraded. */
const SCRIPTS = new Map([
  [
    "bash",
    `_fmg() {
  local IFS=$'\\n'
  COMPREPLY=($(compgen -W "$("$1" __complete "\${COMP_WORDS[@]:1:COMP_CWORD-1}" | cut -f1)" -- "$2"))
}
complete -o default -F _fmg fmg
`,
  ],
  [
    "zsh",
    `#compdef fmg
_fmg() {
  local -a choices=(\${(f)"$($words[1] __complete "\${(@)words[2,CURRENT-1]}")"})
  choices=(\${choices/$'\\t'/:})
  _describe fmg choices || _files
}
if [[ $funcstack[1] == _fmg ]]; then _fmg "$@"; else compdef _fmg fmg; fi
`,
  ],
  [
    "fish",
    `complete -c fmg -f -a '(fmg __complete (commandline -opc)[2..-1]; or __fish_complete_path (commandline -ct))'
`,
  ],
]);

/** `fmg completions`. */
export const commands = [
  command({
    name: "completions",
    summary: "Print the completion script for bash, zsh or fish",
    examples: ['eval "$(fmg completions bash)"', "fmg completions fish > ~/.config/fish/completions/fmg.fish"],
    flags: { shell: ["<shell>", "bash, zsh or fish"] },
    run({ shell }) {
      const script = SCRIPTS.get(`${shell}`.toLowerCase());
      if (!script) {
        throw new FmgError("INVALID_INPUT", `There are no completions for "${shell}". Use bash, zsh or fish.`);
      }
      print(script);
      return 0;
    },
  }),
];
