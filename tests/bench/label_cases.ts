// Checks the labels of the merge cases against real compilers: deno run -A tests/bench/label_cases.ts [PATTERN]
// It needs tsc, node, python3, go, rustc, javac, gcc, g++, dotnet, kotlinc, php and ruby on PATH. In JavaScript and
// Python, every file is loaded and every function whose name starts with "check" or "_check" is called. In PHP and Ruby,
// every test script is run. A project with a tests/conftest.py is also run by pytest.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type Files, memoryMerge } from "../fixtures/merge_cases/memory_merge.ts";
import { readCases } from "../fixtures/merge_cases/read_cases.ts";

const RUN_JAVASCRIPT = `for (const path of process.argv.slice(2)) {
  const loaded = await import("./" + path);
  for (const [name, value] of Object.entries({ ...loaded.default, ...loaded })) if (/^check/.test(name)) await value();
}`;
const RUN_PYTHON = `import importlib, sys
sys.path.insert(0, "src")
for path in sys.argv[1:]:
    module = importlib.import_module(path.removeprefix("src/")[:-3].replace("/", ".").removesuffix(".__init__"))
    for name, value in list(vars(module).items()):
        if name.startswith("_check"): value()
if "tests/conftest.py" in sys.argv:
    import pytest
    sys.exit(pytest.main(["-q"]) not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED))`;

const BUILD_KOTLIN = `kotlinc -nowarn -include-runtime -d out.jar "$@" || exit
java=$(find . -name "*.java"); [ -z "$java" ] || javac -cp out.jar -d out $java`;
// Reading a property that is not there is only a warning, so warnings count as failures.
const RUN_PHP = `for test; do
  php -r 'set_error_handler(fn($level, $text) => throw new Error($text)); require $argv[1];' "$test" || exit
done`;

/** By language, the command that judges a project, given its files with an extension. */
const JUDGES: Record<string, (withExtension: (extension: string) => string[]) => string[]> = {
  typescript: () => ["tsc", "--noEmit", "-p", "."],
  javascript: (files) => ["node", "run.mjs", ...files(".js")],
  python: (files) => ["python3", "-B", "-c", RUN_PYTHON, ...files(".py")],
  go: (files) => ["go", "-C", dirname(files("go.mod")[0]!), "test", "-vet=off", "-run=^$", "./..."],
  rust: () => ["cargo", "check", "--quiet", "--offline", "--all-targets"],
  java: (files) => ["javac", "-J-XX:TieredStopAtLevel=1", "-d", "out", ...files(".java")],
  cpp: (files) => ["g++", "-std=c++17", "-Werror=return-type", "-Iinclude", "-Isrc", ...files(".cpp"), ...files(".cc")],
  csharp: (files) => ["dotnet", "build", "--disable-build-servers", "--source", ".", ...files(".csproj")],
  kotlin: (files) => ["sh", "-c", BUILD_KOTLIN, "sh", ...files(".kt"), ...files(".java")],
  php: (files) => ["sh", "-c", RUN_PHP, "sh", ...files("_test.php")],
  ruby: (files) => ["sh", "-c", 'for test; do ruby "$test" || exit; done', "sh", ...files("_test.rb")],
  c: (
    files,
  ) => [
    "gcc",
    "-Werror=implicit-function-declaration",
    "-Werror=return-type",
    "-Iinclude",
    "-Isrc",
    ...files(".c"),
    "-lm",
  ],
};

/** What the compiler says against a project, or "" if it accepts it. */
function complaint(language: string, files: Files): string {
  const cwd = mkdtempSync(join(tmpdir(), "fmg-label-"));
  for (const [path, text] of Object.entries({ ...files, "run.mjs": RUN_JAVASCRIPT })) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  const [program, ...args] = JUDGES[language]!((extension) =>
    Object.keys(files).filter((path) => path.endsWith(extension))
  );
  const { status, stdout, stderr, error } = spawnSync(program!, args, { cwd, encoding: "utf8" });
  rmSync(cwd, { recursive: true });
  if (error) throw error;
  return status === 0 ? "" : `${stdout}${stderr}`.trim().slice(-600) || "failed";
}

const pattern = new RegExp(process.argv[2] ?? "");
const cases = readCases().filter(({ project, kind }) => pattern.test(`${project}:${kind}`));
const wrong = cases.filter(({ project, kind, label, base, left, right }) => {
  const judge = (files: Files) => complaint(project.split("_")[0]!, files);
  const merged = judge(memoryMerge(base, left, right).merged.files);
  const problem = judge(left) || judge(right) || (label === "breaks" ? !merged && "the merge works" : merged);
  if (problem) console.log(`${project}:${kind}: ${problem}`);
  return problem;
});
console.log(`${cases.length - wrong.length} of ${cases.length} labels confirmed`);
process.exitCode = wrong.length > 0 ? 1 : 0;
