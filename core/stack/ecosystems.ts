import { parse as parseJson } from "jsonc-parser";
import { PYTHON_MANIFESTS, pythonToolchain } from "./python_toolchain.ts";
import type { Root, Toolchain } from "./toolchain.ts";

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
    const locked = Object.entries(LOCKFILES).find(([file]) => root.findShared(file))?.[1];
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
  manifests: PYTHON_MANIFESTS,
  frameworks: { fastapi: "FastAPI", django: "Django", flask: "Flask" },
  toolchain: pythonToolchain,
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
