import { commandLine } from "../command_line.ts";
import type { Root, Toolchain } from "./toolchain.ts";

/** The files that show a Python project. */
export const PYTHON_MANIFESTS = [
  "pyproject.toml",
  "requirements.txt",
  "setup.py",
  "setup.cfg",
  "Pipfile",
  "requirements-dev.txt",
];

/** These give each worktree an empty environment, and fill it only when told. The project itself is left out. */
const INSTALL_FIRST: Record<string, string> = {
  poetry: "poetry install --no-root --quiet",
  pdm: "pdm sync --no-self --quiet",
  pipenv: "pipenv sync --dev",
};

/** How a Python project is worked on. Each check can run in a new worktree. */
export function pythonToolchain(root: Root): Toolchain {
  const declared = PYTHON_MANIFESTS.map((name) => root.read(name)).join("\n");
  const uses = (tool: string, ...files: string[]) => new RegExp(`\\b${tool}\\b`).test(declared) || root.find(...files);
  const manager = ["uv", "poetry", "pdm"].find((tool) => root.findShared(`${tool}.lock`)) ??
    (root.find("Pipfile") ? "pipenv" : "pip");
  // Checks are given the main checkout's .venv, which uv has no need of.
  const isPlain = manager === "pip" || manager !== "uv" && root.find(".venv");
  function python(args: string[], variables: string[] = []): string[] {
    const command = [...variables, ...isPlain ? ["python3"] : [manager, "run", "python"], ...args];
    const install = !isPlain && INSTALL_FIRST[manager];
    return install ? ["sh", "-c", `${install} && ${commandLine(command)}`] : command;
  }

  const hasSrcLayout = manager !== "uv" && root.find("src") && !root.find("src/__init__.py");
  const test = (...args: string[]) => python(args, hasSrcLayout ? ["env", "PYTHONPATH=src"] : []);
  const runsPytest = /\bpy\.?test\b/.test(root.read("tox.ini") + root.read("noxfile.py"));
  const tests = root.find("tests", "test");
  const pip = ["pip", "install", ...root.find("requirements.txt") ? ["-r", "requirements.txt"] : ["."]];
  const mypy = mypySettings(root), ruffFiles = ["ruff.toml", ".ruff.toml"];
  // A check that mends files does not count.
  const ruffFixes = /^fix\s*=\s*true/m.test([declared, ...ruffFiles.map((name) => root.read(name))].join("\n"));
  return {
    language: "Python",
    package_manager: manager,
    install: manager === "pip" ? ["python3", "-m", ...pip] : [manager, manager === "uv" ? "sync" : "install"],
    checks: {
      test: runsPytest || uses("pytest", "pytest.ini", "conftest.py", "tests/conftest.py")
        ? test("-m", "pytest")
        : root.find("manage.py")
        ? test("manage.py", "test")
        : !!tests && test("-m", "unittest", "discover", "-s", tests),
      // A path would override the project's own choice of what is checked.
      typecheck: !!uses("mypy", "mypy.ini", ".mypy.ini") &&
        python(["-m", "mypy", .../^(files|packages|modules)\s*=/m.test(mypy) ? [] : [root.find("src", "app") ?? "."]]),
      lint: !!uses("ruff", ...ruffFiles) && python(["-m", "ruff", "check", ...ruffFixes ? ["--no-fix"] : [], "."]),
    },
  };
}

/** The text of mypy's own section, from whichever file has it. */
function mypySettings(root: Root): string {
  const text = ["mypy.ini", ".mypy.ini", "pyproject.toml", "setup.cfg"].map((name) => root.read(name)).join("\n");
  return text.split(/^\[/m).find((section) => /^(tool\.)?mypy\]/.test(section)) ?? "";
}
