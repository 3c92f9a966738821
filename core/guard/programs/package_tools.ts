import { UNKNOWN } from "../unknown_text.ts";
import { Arguments } from "./arguments.ts";
import type { Call, Programs } from "./program.ts";
import { wrapper } from "./wrappers.ts";

const runTool = wrapper({
  valued: "-p -n -w --package --name --with --python --from --project --env-file --group --extra --workspace",
  folder: "--directory",
  script: "-c --call",
});

const OWN_FLAGS = "-C -F -w --dir --cwd --prefix --filter --workspace --directory";

/** The subcommands that change a project's manifest or lock file. */
const EDITS_MANIFEST = /^(add|remove|rm|uninstall|update|upgrade|up|link|fmt|fix)$/;

/** The tools that Yarn, pnpm and Bun run without "exec", among those that the guard knows. */
const RUN_DIRECTLY =
  /^(rimraf|del-cli|shx|fmg|foremerge|forge|prisma|sequelize|typeorm|dotenv|cross-env|prettier|eslint)$/;

/** Package managers, as far as they run other programs or change the checkout. */
export const PACKAGE_TOOLS: Programs = {
  "npx pnpx bunx uvx": runTool,
  "npm pnpm yarn": runPackageManager,
  "uv poetry pipenv pdm hatch rye pipx conda mamba micromamba bundle composer asdf": runPackageManager,
  "pixi devbox volta fnm pyenv rbenv nodenv lerna": runPackageManager,
  "mise doppler op infisical aws-vault": ({ args, input, shell }) =>
    args.includes("--") ? shell.fork().run(args.slice(args.indexOf("--") + 1), input) : undefined,
  "direnv": (call) => call.args[0] === "exec" ? wrapper({ skip: 2 })(call) : undefined,
};

/** Follows `npm exec`, `uv run` and their like. The scripts of a package.json are not read. */
export function runPackageManager(call: Call): string | void {
  const given = new Arguments(call.args, OWN_FLAGS, { flagsFirst: true }), [verb = "", ...args] = given.operands;
  const shell = call.shell.fork(given.value("-C --dir --cwd --directory"));
  const forNode = /^(npm|pnpm|yarn|bun)$/.test(call.name);
  if (call.name === "uv" && verb === "run" && args[0] === "-") return shell.run(["python", "-"], call.input);
  if (/^(exec|dlx|x)$/.test(verb) || verb === "run" && !forNode) return runTool({ ...call, args, shell });
  if (call.name === "yarn" && verb === "workspace") return shell.fork(`./${UNKNOWN}`).run(["yarn", ...args.slice(1)]);
  if (forNode && RUN_DIRECTLY.test(verb)) return shell.run(given.operands, call.input);
  const addsPackage = /^(install|i)$/.test(verb) && new Arguments(args, OWN_FLAGS).operands.length > 0;
  if (addsPackage || EDITS_MANIFEST.test(verb)) shell.change(`${call.name} ${verb}`);
}
