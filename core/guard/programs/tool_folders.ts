import { UNKNOWN } from "../unknown_text.ts";
import { type Call, lines } from "./program.ts";

/** The commands that print where a toolchain keeps its own files. */
const ASKS_FOR_FOLDER = [
  /^go env GO(PATH|ROOT|BIN|(MOD)?CACHE)$/,
  /^(npm|pnpm) ((root|prefix|bin) (-g|--global)|(-g|--global) (root|prefix|bin)|(config )?get (prefix|cache))$/,
  /^(pnpm store path|yarn (cache|global) dir|bun pm cache)$/,
  /^((pip3?|uv) cache dir|uv (python|tool) dir|conda info --base|(py|rb|nod)env (root|prefix))$/,
  /^(brew --(prefix|cellar|cache|repository)\b.*|gem env(ironment)? (home|gemdir)|rustc --print sysroot)$/,
];

/** If the call asks for a toolchain's folder, a path that stands for it: one that is the user's and not the project's. */
export function toolFolder({ name, args, shell }: Call): string | undefined {
  const line = [name, ...args.slice(0, 4)].join(" ");
  if (ASKS_FOR_FOLDER.some((pattern) => pattern.test(line))) return lines([`${shell.get("HOME")[0]}/${UNKNOWN}`]);
}
