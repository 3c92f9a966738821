import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "./harness.ts";

/** Each may import only from those after it. */
const LAYERS = ["main.ts", "cli/", "mcp/", "ui/", "core/operations/", "core/", "wasm/"];

const sources = new Map(
  ["main.ts", ...fs.globSync("{cli,mcp,ui,core,wasm}/**/*.{ts,tsx}", { cwd: ROOT })]
    .map((path) => [path, fs.readFileSync(join(ROOT, path), "utf8")]),
);
const importsOf = (path) =>
  [...sources.get(path).matchAll(/(?:from |import\()"(\.[^"]+\.tsx?)"/g)]
    .map(([, target]) => join(dirname(path), target)).filter((target) => sources.has(target));

Deno.test("imports point one way, from the interfaces down to wasm", () => {
  const layerOf = (path) => LAYERS.findIndex((layer) => path.startsWith(layer));
  const upward = [...sources.keys()].flatMap((path) =>
    importsOf(path).filter((target) => layerOf(target) < layerOf(path)).map((target) => `${path} -> ${target}`)
  );
  assert.deepEqual(upward, []);
});

Deno.test("no import is part of a cycle", () => {
  const finished = new Set();
  (function visit(path, trail) {
    assert.ok(!trail.includes(path), [...trail.slice(trail.indexOf(path)), path].join(" -> "));
    if (finished.has(path)) return;
    for (const target of importsOf(path)) visit(target, [...trail, path]);
    finished.add(path);
  })("main.ts", []);
});

Deno.test("core never prints or reads the command line, and only the platform knows the runtime", () => {
  const offenders = (pattern, where) =>
    [...sources].filter(([path, text]) => where.test(path) && pattern.test(text)).map(([path]) => path);
  assert.deepEqual(offenders(/^[^/*`"\n]*\b(console\.\w+\(|process\.(argv|stdout|stderr)\b)/m, /^(core|wasm)\//), []);
  assert.deepEqual(
    offenders(/globalThis(, "| as any\)\.)(Deno|Bun)/, /^(?!core\/platform\/|wasm\/sqlite\/file_lock)/),
    [],
  );
});
