// A real Chromium on the built binary's dashboard.
import assert from "node:assert/strict";
import { chromium } from "playwright-core";
import { locate } from "../harness.ts";

/** Starts the Chromium that CHROMIUM names, or the one on PATH. It lasts as long as the sandbox. */
export async function startBrowser(sandbox) {
  const executablePath = process.env.CHROMIUM ??
    ["chromium", "chromium-browser", "google-chrome"].map(locate).find(Boolean);
  assert.ok(executablePath, "The browser tests need Chromium on PATH, or its path in CHROMIUM.");
  const env = { ...sandbox.env, PATH: "/usr/bin:/bin" };
  const browser = await chromium.launch({ executablePath, env, args: ["--disable-gpu", "--disable-quic"] });
  sandbox.onRemove(() => browser.close());
  return browser;
}

/** Opens the server's link. The page keeps its `requests`, and the `problems` that a clean page has none of. */
export async function signIn(browser, server, options = {}) {
  const page = await (await browser.newContext({ viewport: { width: 1360, height: 860 }, ...options })).newPage();
  Object.assign(page, { requests: [], problems: [] }).setDefaultTimeout(30_000);
  page.on("request", (request) => {
    page.requests.push(request.url());
    if (!request.url().startsWith(server.origin)) page.problems.push(`asked for ${request.url()}`);
  });
  page.on("pageerror", (error) => page.problems.push(error.message));
  page.on(
    "console",
    (message) => /Content.Security.Policy/i.test(message.text()) && page.problems.push(message.text()),
  );
  await page.goto(server.link);
  await page.getByText("Live", { exact: true }).waitFor();
  page.show = async (path) => {
    await page.goto(server.origin + path);
    await page.locator("main h1").waitFor();
  };
  return page;
}
