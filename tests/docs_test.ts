import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { GROUPS } from "../cli/commands.ts";
import { SETTINGS } from "../core/config/settings.ts";
import { AGENT_OPERATIONS } from "../core/operations/index.ts";
import { ROOT } from "./harness.ts";

const read = (path) => fs.readFileSync(join(ROOT, path), "utf8");
const PAGES = ["README.md", "CHANGELOG.md", ...fs.globSync("docs/*.md", { cwd: ROOT })];

Deno.test("every link in the manual leads to a file and a heading that exist", () => {
  const anchors = (path) =>
    read(path).match(/^#+ .*/gm).map((line) => line.toLowerCase().replace(/^#+ |[^\w -]/g, "").replaceAll(" ", "-"));
  for (const page of PAGES) {
    for (const [link, file, anchor] of read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)) {
      const target = file ? join(dirname(page), file) : page;
      assert.ok(fs.existsSync(join(ROOT, target)) && (!anchor || anchors(target).includes(anchor)), `${page}: ${link}`);
    }
  }
});

Deno.test("the README lists every page, and the manual every MCP tool", () => {
  assert.deepEqual(PAGES.filter((page) => page.startsWith("docs/") && !read("README.md").includes(`(${page}`)), []);
  assert.deepEqual(
    AGENT_OPERATIONS.map(({ name }) => name).filter((name) => !read("docs/interfaces.md").includes(`\`${name}\``)),
    [],
  );
});

Deno.test("the manual names every command and every setting", () => {
  const manual = PAGES.map(read).join("\n"), index = read("docs/interfaces.md");
  assert.deepEqual(Object.keys(GROUPS).filter((name) => !index.includes(`\`${name}\``)), []);
  // The guard's settings are shown as YAML, and the roles' once for all roles.
  const spelled = (key) => key.replace(/^guard\.|^roles\.[\w*-]+|\.\*$/g, "");
  assert.deepEqual(Object.keys(SETTINGS).filter((key) => !manual.includes(spelled(key))), []);
});
