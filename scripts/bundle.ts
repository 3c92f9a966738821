// Runs under Bun, for build.ts: Bun's command line takes no plugins.
import { readFileSync } from "node:fs";

interface Bundler {
  onLoad(match: { filter: RegExp }, load: (file: { path: string }) => { contents: string }): void;
}

/**
 * commander imports modules that it needs only to print help or to start other programs. Loading them would add a sixth
 * to a short command, so they are loaded on first use instead.
 */
function deferImports(source: string): string {
  return source
    .replace(
      /^import (\w+) from ('node:(?:child_process|fs)');/gm,
      "const $1 = new Proxy({}, { get: (_, key) => process.getBuiltinModule($2)[key] });",
    )
    .replace(
      /^import { (\w+) } from ('node:util');/gm,
      "const $1 = (...args) => process.getBuiltinModule($2).$1(...args);",
    )
    .replace(/^import process from 'node:process';/m, "");
}

const isQuick = process.argv.includes("--quick");
await (Reflect.get(globalThis, "Bun") as { build(options: object): Promise<unknown> }).build({
  entrypoints: ["main.ts", "core/symbols/reading_thread.ts"],
  // In the executable every module's `import.meta.url` is in one folder, so a thread's entry point must be there too.
  naming: { entry: "[name].[ext]" },
  format: "esm",
  bytecode: isQuick,
  compile: { outfile: "dist/fmg", aot: !isQuick, autoloadDotenv: false, autoloadBunfig: false },
  plugins: [{
    name: "defer commander's imports",
    setup: (bundler: Bundler) =>
      bundler.onLoad(
        { filter: /\/commander\/lib\/\w+\.js$/ },
        ({ path }) => ({ contents: deferImports(readFileSync(path, "utf8")) }),
      ),
  }],
});
