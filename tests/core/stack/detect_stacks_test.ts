import assert from "node:assert/strict";
import { detectStacks, proposeChecks } from "../../../core/stack/detect_stacks.ts";
import { scenario } from "../../harness.ts";

const NPM_INIT = 'echo "Error: no test specified" && exit 1';

/** A project's files, then what it is, then its checks. */
const CASES = [
  [
    {
      "package.json": `\uFEFF${
        JSON.stringify({
          scripts: { test: "vitest", build: "next build" },
          dependencies: { react: "1", next: "1", pg: "1" },
        })
      }`,
      "pnpm-lock.yaml": "",
      "tsconfig.json": "{}",
    },
    "TypeScript Next.js PostgreSQL pnpm",
    "test: pnpm run test, build: pnpm run build",
  ],
  [
    {
      "package.json": JSON.stringify({
        description: "Like express",
        packageManager: "yarn@4.0.0",
        scripts: { "test": NPM_INIT, "type-check": "tsc", "build": "tsc" },
        devDependencies: { "@types/react": "1", "next-tick": "1" },
      }),
    },
    "JavaScript yarn",
    "typecheck: yarn run type-check",
  ],
  [{ "package.json": "null" }, "JavaScript npm", ""],
  [
    { "deno.jsonc": '{ /* c */ "tasks": { "lint": "deno lint" } }' },
    "TypeScript deno",
    "test: deno test, lint: deno task lint",
  ],
  [
    {
      "pyproject.toml": 'dependencies = ["FastAPI>=1", "asyncpg"]\r\n[tool.ruff]\r\n[tool.pytest.ini_options]',
      "uv.lock": "",
    },
    "Python FastAPI PostgreSQL uv",
    "test: uv run python -m pytest, lint: uv run python -m ruff check .",
  ],
  [
    { "requirements.txt": "# not fastapi or pytest\nDjango==5\n", "manage.py": "" },
    "Python Django pip",
    "test: python3 manage.py test",
  ],
  [
    { "pyproject.toml": "", "tox.ini": "commands = py.test", "src/shop/__init__.py": "" },
    "Python pip",
    "test: env PYTHONPATH=src python3 -m pytest",
  ],
  [
    { "setup.py": "", "src/__init__.py": "", "tests/test_a.py": "" },
    "Python pip",
    "test: python3 -m unittest discover -s tests",
  ],
  [
    { "Cargo.toml": '[dependencies]\naxum = "1"\nrusqlite = "1"' },
    "Rust Axum SQLite cargo",
    "test: cargo test --workspace",
  ],
  [{ "pom.xml": "<groupId>org.springframework.boot</groupId>", "mvnw": "" }, "Java Spring maven", "test: ./mvnw test"],
  [{ "build.gradle.kts": "", "src/main/kotlin/A.kt": "" }, "Kotlin gradle", "test: gradle test"],
  [{ "Gemfile": "gem 'rails'\ngem 'mysql2'", ".rspec": "" }, "Ruby Rails MySQL bundler", "test: bundle exec rspec"],
  [
    { "composer.json": '{"require":{"laravel/framework":"1"}}', "phpunit.xml": "" },
    "PHP Laravel composer",
    "test: vendor/bin/phpunit",
  ],
  [
    { "go.mod": "require github.com/gin-gonic/gin v1", "package.json": '{"scripts":{"test":"jest"}}' },
    "JavaScript npm Go Gin go",
    "test: npm run test, test-go: go test ./..., lint: go vet ./...",
  ],
  [
    { "pyproject.toml": '[tool.mypy]\nfiles = ["src"]\n[tool.ruff]\nfix = true', "uv.lock": "", "src/a.py": "" },
    "Python uv",
    "typecheck: uv run python -m mypy, lint: uv run python -m ruff check --no-fix .",
  ],
  [
    { "pyproject.toml": "pytest", "poetry.lock": "" },
    "Python poetry",
    "test: sh -c poetry install --no-root --quiet && poetry run python -m pytest",
  ],
  [
    { "pyproject.toml": "pytest", "poetry.lock": "", ".venv/pyvenv.cfg": "" },
    "Python poetry",
    "test: python3 -m pytest",
  ],
  [
    {
      "pyproject.toml": "[tool.uv.workspace]",
      "uv.lock": "",
      "My API/pyproject.toml": "pytest",
      "web/package.json": '{"scripts":{"test":"jest"}}',
      "docs/requirements.txt": "pytest",
      ".gitignore": "/out/\r\n",
      "out/go.mod": "",
      "clone/.git": "",
      "clone/go.mod": "",
    },
    "Python uv Python uv JavaScript npm",
    "test-my-api: sh -c cd 'My API' && uv run python -m pytest, test-web: sh -c cd web && npm run test",
  ],
  [{ "pom.xml": "", "core/pom.xml": "" }, "Java maven", "test: mvn test"],
  [{ "README.md": "" }, "", ""],
];

scenario("each stack is known by its manifest, and gets only the checks that it shows", (sandbox) => {
  for (const [index, [files, what, checks]] of CASES.entries()) {
    const stacks = detectStacks(sandbox.folder(`case${index}`).write(files).path);
    const words = stacks.flatMap((
      { language, framework, database, package_manager },
    ) => [language, framework, database, package_manager]);
    assert.equal(words.filter(Boolean).join(" "), what);
    assert.equal(proposeChecks(stacks).map(({ name, command }) => `${name}: ${command.join(" ")}`).join(", "), checks);
  }
});

scenario("init proposes checks, registers them only when asked, and keeps the operator's", (sandbox) => {
  const repo = sandbox.repo({ "go.mod": "module shop\n" });
  const commands = () => Object.values(repo.fmg("checks list").registry.checks).map(({ command }) => command.join(" "));
  assert.match(
    repo.run("init").stdout,
    /Found go.mod: Go.*test +go test \.\/\.\.\..*Next: fmg init --register-checks/s,
  );
  assert.deepEqual(commands(), []);
  repo.fmg("checks set test -- make test");
  assert.equal(repo.fmg("init --register-checks").checks_registered, true);
  assert.deepEqual(commands().sort(), ["go vet ./...", "make test"]);
  assert.deepEqual(repo.fmg("init").proposed_checks, []);
});
