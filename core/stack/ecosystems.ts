import { parse as parseJson } from "jsonc-parser";

/** The top of a checkout, as far as detection needs it. */
export interface Root {
  /** The first of these files or folders that is there. */
  find(...names: string[]): string | undefined;
  /** A file's text without its comment lines; empty if it is not there. */
  read(name: string): string;
}

/** How a project is worked on. A check is listed only if the project shows that it has one. */
export interface Toolchain {
  language: string;
  package_manager: string;
  install: string[] | null;
  checks: Partial<Record<"test" | "typecheck" | "lint" | "build", string[] | false | undefined>>;
}

/** A family of projects that is known by its manifest. */
export interface Ecosystem {
  name: string;
  manifests: string[];
  /** Each framework by the dependency that shows it. One that builds on another comes first. */
  frameworks: Record<string, string>;
  /** The text in which its dependencies are named, where that is not all of the manifests. */
  dependencies?(root: Root): string;
  toolchain(root: Root, manifest: string): Toolchain;
}

function json(root: Root, name: string): Record<string, Record<string, unknown> | undefined> {
  return parseJson(root.read(name)) ?? {};
}

/** The checks among a manifest's scripts or tasks. A build stands in for a missing type check. */
function scriptChecks(scripts: Record<string, unknown> | undefined, run: string[]): Toolchain["checks"] {
  const script = (...names: string[]) => {
    // "npm init" writes a test script that only fails.
    const name = names.find((name) => scripts?.[name] && !String(scripts[name]).includes("no test specified"));
    return name === undefined ? undefined : [...run, name];
  };
  const typecheck = script("typecheck", "type-check", "check-types", "check:types", "tsc");
  return { test: script("test"), typecheck, lint: script("lint"), build: !typecheck && script("build") };
}

const LOCKFILES = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };

/** Every ecosystem, in the order in which their checks are proposed. */
export const ECOSYSTEMS: Ecosystem[] = [{
  name: "node",
  manifests: ["package.json"],
  frameworks: {
    "next": "Next.js",
    "nuxt": "Nuxt",
    "@angular/core": "Angular",
    "@nestjs/core": "Nest",
    "react": "React",
    "vue": "Vue",
    "svelte": "Svelte",
    "fastify": "Fastify",
    "hono": "Hono",
    "express": "Express",
    "koa": "Koa",
  },
  dependencies(root) {
    const { dependencies, devDependencies } = json(root, "package.json");
    return Object.keys({ ...dependencies, ...devDependencies }).join(" ");
  },
  toolchain(root) {
    const { scripts, packageManager } = json(root, "package.json");
    const locked = Object.entries(LOCKFILES).find(([file]) => root.find(file))?.[1];
    const manager = /^(npm|pnpm|yarn|bun)@/.exec(String(packageManager))?.[1] ?? locked ?? "npm";
    return {
      language: root.find("tsconfig.json") ? "TypeScript" : "JavaScript",
      package_manager: manager,
      install: [manager, "install"],
      checks: scriptChecks(scripts, [manager, "run"]),
    };
  },
}, {
  name: "deno",
  manifests: ["deno.json", "deno.jsonc"],
  frameworks: { fresh: "Fresh", hono: "Hono", oak: "Oak" },
  toolchain(root, manifest) {
    const checks = scriptChecks(json(root, manifest).tasks, ["deno", "task"]);
    return {
      language: "TypeScript",
      package_manager: "deno",
      install: ["deno", "install"],
      checks: { ...checks, test: checks.test ?? ["deno", "test"] },
    };
  },
}, {
  name: "python",
  manifests: ["pyproject.toml", "requirements.txt", "setup.py", "setup.cfg", "Pipfile", "requirements-dev.txt"],
  frameworks: { fastapi: "FastAPI", django: "Django", flask: "Flask" },
  toolchain(root) {
    const declared = this.manifests.map((name) => root.read(name)).join("\n");
    const runsPytest = /\bpy\.?test\b/.test(root.read("tox.ini") + root.read("noxfile.py"));
    const uses = (tool: string, ...files: string[]) =>
      new RegExp(`\\b${tool}\\b`).test(declared) || !!root.find(...files);
    const manager = ["uv", "poetry", "pdm"].find((tool) => root.find(`${tool}.lock`)) ??
      (root.find("Pipfile") ? "pipenv" : "pip");
    const python = manager === "pip" ? ["python3"] : [manager, "run", "python"];
    // Otherwise the tests import an installed copy, such as the main checkout's, and pass whatever a worktree holds.
    const hasSrcLayout = manager === "pip" && root.find("src") && !root.find("src/__init__.py");
    const tested = hasSrcLayout ? ["env", "PYTHONPATH=src", ...python] : python;
    const pip = [
      "python3",
      "-m",
      "pip",
      "install",
      ...root.find("requirements.txt") ? ["-r", "requirements.txt"] : ["."],
    ];
    const tests = root.find("tests", "test");
    return {
      language: "Python",
      package_manager: manager,
      install: manager === "pip" ? pip : [manager, manager === "uv" ? "sync" : "install"],
      checks: {
        test: runsPytest || uses("pytest", "pytest.ini", "conftest.py", "tests/conftest.py")
          ? [...tested, "-m", "pytest"]
          : root.find("manage.py")
          ? [...tested, "manage.py", "test"]
          : !!tests && [...tested, "-m", "unittest", "discover", "-s", tests],
        typecheck: uses("mypy", "mypy.ini") && [...python, "-m", "mypy", "."],
        lint: uses("ruff", "ruff.toml", ".ruff.toml") && [...python, "-m", "ruff", "check", "."],
      },
    };
  },
}, {
  name: "go",
  manifests: ["go.mod"],
  frameworks: { "gin-gonic/gin": "Gin", "labstack/echo": "Echo", "gofiber/fiber": "Fiber", "go-chi/chi": "Chi" },
  toolchain: () => ({
    language: "Go",
    package_manager: "go",
    install: ["go", "mod", "download"],
    checks: { test: ["go", "test", "./..."], lint: ["go", "vet", "./..."] },
  }),
}, {
  name: "rust",
  manifests: ["Cargo.toml"],
  frameworks: { "axum": "Axum", "actix-web": "Actix", "rocket": "Rocket" },
  toolchain: () => ({
    language: "Rust",
    package_manager: "cargo",
    install: ["cargo", "fetch"],
    checks: { test: ["cargo", "test", "--workspace"] },
  }),
}, {
  name: "jvm",
  manifests: ["pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"],
  frameworks: { springframework: "Spring", quarkus: "Quarkus" },
  toolchain(root, manifest) {
    const [manager, program] = manifest === "pom.xml" ? ["maven", "mvn"] : ["gradle", "gradle"];
    return {
      language: root.find("src/main/kotlin") ? "Kotlin" : "Java",
      package_manager: manager,
      install: null,
      checks: { test: [root.find(`${program}w`) ? `./${program}w` : program, "test"] },
    };
  },
}, {
  name: "ruby",
  manifests: ["Gemfile"],
  frameworks: { rails: "Rails", sinatra: "Sinatra" },
  toolchain: (root) => ({
    language: "Ruby",
    package_manager: "bundler",
    install: ["bundle", "install"],
    checks: {
      test: root.find(".rspec", "spec")
        ? ["bundle", "exec", "rspec"]
        : !!root.find("test") && ["bundle", "exec", "rake", "test"],
      lint: !!root.find(".rubocop.yml") && ["bundle", "exec", "rubocop"],
    },
  }),
}, {
  name: "php",
  manifests: ["composer.json"],
  frameworks: { "laravel/framework": "Laravel", "symfony/framework-bundle": "Symfony" },
  toolchain(root) {
    const checks = scriptChecks(json(root, "composer.json").scripts, ["composer", "run-script"]);
    const test = checks.test ?? (!!root.find("phpunit.xml", "phpunit.xml.dist") && ["vendor/bin/phpunit"]);
    return {
      language: "PHP",
      package_manager: "composer",
      install: ["composer", "install"],
      checks: { ...checks, test },
    };
  },
}];

/** Each database, by the names that its drivers have in any ecosystem. */
export const DATABASES: Record<string, string[]> = {
  PostgreSQL: ["pg", "postgres", "postgresql", "psycopg", "psycopg2", "psycopg2-binary", "asyncpg", "pgx", "lib/pq"],
  MySQL: ["mysql", "mysql2", "pymysql", "mysqlclient", "mysql-connector-j"],
  SQLite: ["sqlite", "sqlite3", "better-sqlite3", "rusqlite", "go-sqlite3", "aiosqlite"],
  MongoDB: ["mongodb", "mongoose", "pymongo", "mongo-driver", "mongoid"],
};
