// deno run -A --no-check tests/browser/screenshots.ts FOLDER [PATTERN]
// Pictures of every screen, empty and busy, light, dark and narrow. docs/dashboard.png is busy-overview-light.
import { Sandbox } from "../harness.ts";
import { serveDashboard } from "../ui/served.ts";
import { signIn, startBrowser } from "./browser.ts";
import { busyShop, LISTS } from "./busy_shop.ts";

const LOOKS = {
  light: { colorScheme: "light" },
  dark: { colorScheme: "dark" },
  narrow: { colorScheme: "light", viewport: { width: 390, height: 800 } },
};

const [folder, pattern = ""] = Deno.args, sandbox = new Sandbox();
try {
  const browser = await startBrowser(sandbox), { repo, screens } = busyShop(sandbox);
  for (const [scene, place, own] of [["empty", sandbox.repo(undefined, "new-shop"), {}], ["busy", repo, screens]]) {
    const server = await serveDashboard(place);
    for (const [look, options] of Object.entries(LOOKS)) {
      const page = await signIn(browser, server, options);
      await page.getByText("Code scanned").waitFor();
      const finding = scene === "busy" &&
        await page.locator("a.row[href*=scan_]", { hasText: "addTax" }).first().getAttribute("href");
      for (const [name, path] of Object.entries({ ...LISTS, ...own, ...finding && { finding } })) {
        if (!new RegExp(pattern).test(`${scene}-${name}-${look}`)) continue;
        await page.show(path);
        await page.screenshot({
          path: `${folder}/${scene}-${name}-${look}.png`,
          fullPage: name !== "overview" || look === "narrow",
        });
      }
      await page.close();
    }
  }
} finally {
  await sandbox.remove();
}
