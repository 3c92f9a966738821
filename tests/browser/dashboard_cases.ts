// deno task test:browser
import assert from "node:assert/strict";
import fs from "node:fs";
import net from "node:net";
import { eventually, scenario } from "../harness.ts";
import { Hub } from "../sync/team.ts";
import { serve, serveDashboard } from "../ui/served.ts";
import { checkedRepo, clash, Worker } from "../work.ts";
import { signIn, startBrowser } from "./browser.ts";
import { busyShop, LISTS } from "./busy_shop.ts";

async function dashboardOf(repo, options) {
  const browser = await startBrowser(repo.sandbox), server = await serveDashboard(repo);
  return { browser, server, page: await signIn(browser, server, options) };
}

const button = (page, name) => page.getByRole("button", { name, exact: true });
const region = (page, name) => page.getByRole("region", { name, exact: true });

scenario(
  "a conflict published by the CLI appears without a reload, shows both sides' code, and is resolved",
  async (sandbox) => {
    const repo = checkedRepo(sandbox, { "pay.py": "class PaymentService:\n    fee = 1\n" }),
      { page } = await dashboardOf(repo);
    assert.doesNotMatch(page.url(), /key/);
    await page.getByText("Nothing collides").waitFor();
    await page.evaluate(() => globalThis.isSameDocument = true);
    const { ana, ben } = clash(repo);
    ana.write({ "pay.py": "class PaymentService:\n    stripe = 2\n" });
    await region(page, "Who is doing what").getByText("Add PayPal to PaymentService").waitFor();
    await region(page, "Needs you").getByRole("link", { name: /ana will replace/ }).click();
    await region(page, "ana").locator(".line.added", { hasText: "stripe = 2" }).waitFor();
    await region(page, "ben").getByText("fee = 1").waitFor();

    await page.getByLabel("What was decided").fill("Stripe goes first");
    await page.getByLabel("Why", { exact: true }).fill("PayPal can wait");
    repo.fmg(`coordinate send --from ben --to ana --conflict ${ana.high[0].id} --message`, "After you");
    await page.getByText("After you").waitFor();
    assert.equal(await page.getByLabel("What was decided").inputValue(), "Stripe goes first");
    await page.keyboard.press("Control+Enter");
    await page.locator(".lead").getByText("resolved").waitFor();
    assert.deepEqual([ana.high, ben.inbox.at(-1).endsWith("Stripe goes first")], [[], true]);
    assert.deepEqual([await page.evaluate(() => globalThis.isSameDocument), page.problems], [true, []]);
  },
);

scenario("a break in the code is found, overridden and landed from the page", async (sandbox) => {
  const repo = checkedRepo(sandbox, { "tax.py": "def add_tax(cents):\n    return cents\n" }),
    { page } = await dashboardOf(repo);
  new Worker(repo, "ana", []).accepted({ "tax.py": "def with_tax(cents):\n    return cents\n" });
  const ben = new Worker(repo, "ben", []);
  ben.commit({ "invoice.py": "from tax import add_tax\n\nTOTAL = add_tax(1)\n" });
  await region(page, "What will collide").locator("a.row[href*=scan_]").click();
  await region(page, "ben").getByText("should change").waitFor();

  const changeset = ben.validated(null);
  await page.keyboard.press("3");
  await page.locator("a.row[href*=cfl_]", { hasText: "in the code" }).click();
  await region(page, "ana").locator(".line.removed", { hasText: "def add_tax" }).waitFor();
  await page.getByLabel(/Why the work may be accepted/).fill("The module is not used yet");
  await button(page, "Override").click();
  await page.locator(".lead").getByText("overridden").waitFor();
  repo.fmg(`changeset accept ${changeset}`);
  await page.keyboard.press("5");
  await button(page, "Land 2 ChangeSets").click();
  await page.getByText("Everything has landed").waitFor();
  await region(page, "Landed").locator(`#${changeset} a`).click();
  await page.getByText("The module is not used yet").waitFor();
  await page.getByText(repo.git("rev-parse", "main").slice(0, 12)).waitFor();
});

scenario("a spec is rejected, edited and approved, and its run is followed until it has landed", async (sandbox) => {
  sandbox.env.FORGE_LLM_PROVIDER = "stub";
  const repo = sandbox.repo(), gate = sandbox.folder("gate"), { page } = await dashboardOf(repo);
  // It holds up the first task, and passes at once on the base, which is checked before that.
  repo.fmg("checks set test -- sh -c", `until test ! -e fmg-stub -o -e ${gate.path}/open; do sleep 0.05; done`);
  const { awaiting: { path } } = repo.fmg("run", "A notes API");
  await page.getByRole("link", { name: /Approve the spec/ }).click();
  await page.getByText("Ask for changes").click();
  await page.getByLabel("What should change").fill("Say who may read a note");
  await button(page, "Reject").click();
  await button(page, "Run").click();
  await page.locator(".prose").getByText("Say who may read a note").waitFor();
  await button(page, "Approve the spec").click();
  await page.getByText("Approved by test").waitFor();

  fs.appendFileSync(path, "\nNotes are private.\n");
  await region(page, "Changes since you approved it").locator(".line.added", { hasText: "Notes are private." })
    .waitFor();
  fs.appendFileSync(path, "\nSlipped in while reading.\n");
  await page.locator(".prose").getByText("Slipped in while reading.").waitFor();
  const approvals = () => page.requests.filter((url) => url.endsWith("/approve")).length;
  await button(page, "Approve the spec").click();
  await page.getByLabel(/I have read it again/).check();
  assert.equal(approvals(), 1);
  await button(page, "Approve the spec").click();

  await button(page, "Run").click();
  await page.locator("#task-T001.running").waitFor();
  assert.equal(await page.locator(".task.pending").count(), 2);
  gate.write({ open: "" });
  await page.getByText("3 of 3 verified").waitFor();
  assert.equal(await page.locator(".task.done").count(), 3);
  assert.match(await page.locator("#criterion-AC-001").innerText(), /T001\.sh:\d/);
  await button(page, "Land on main").click();
  await page.locator(".lead").getByText("landed").waitFor();
  assert.match(repo.git("ls-tree", "-r", "main"), /spec\.md/);
  assert.deepEqual(page.problems, []);
});

scenario("script-like text in every field shows as text, and every screen fits a phone", async (sandbox) => {
  const hostile =
    `"'></code></pre></textarea></title><script>ran=1</script><img src=x onerror=ran=1>[a](javascript:ran) ![b](/pixel)`;
  const { repo, screens } = busyShop(sandbox, (text) => `${text} ${hostile}`.replaceAll("=1", ".a"));
  const { page } = await dashboardOf(repo, { viewport: { width: 360, height: 700 } }), without = [];
  await page.getByText("Code scanned").waitFor();
  const finding = await page.locator("a.row[href*=scan_]").first().getAttribute("href");
  const more = {
    finding,
    idea: `${screens.built}?tab=idea`,
    lost: `/changesets/${encodeURIComponent(hostile)}`,
    filter: `/history?q=${encodeURIComponent(hostile)}`,
  };
  for (const [name, path] of Object.entries({ ...LISTS, ...screens, ...more })) {
    await page.show(path);
    assert.equal(
      await page.locator("main :is(script, img, iframe, [onerror], a[href]:not([href^='/']))").count(),
      0,
      name,
    );
    if (!(await page.locator("main").textContent()).includes("<script>ran")) without.push(name);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, name);
  }
  assert.deepEqual([without, page.problems, page.requests.filter((url) => /\/(pixel|x)$/.test(url))], [[], [], []]);
});

scenario("another clone's work shows with its origin, and stays out of this clone's queue", async (sandbox) => {
  const hub = new Hub(sandbox, { "pay.py": "class PaymentService:\n    fee = 1\n" }),
    [here, there] = [hub.clone("desk"), hub.clone("laptop")];
  there.fmg("checks set test -- true");
  new Worker(here, "ana", ["symbol:PaymentService=replace"]);
  const ben = new Worker(there, "ben", ["symbol:PaymentService=extend"]), changeset = ben.accepted();
  const { page } = await dashboardOf(here);
  there.fmg("sync --name laptop");
  here.fmg("sync");
  await region(page, "Needs you").getByRole("link", { name: /ben@laptop/ }).click();
  await region(page, "ana").getByText("fee = 1").waitFor();
  await page.show("/fleet");
  await page.getByText(/in another clone, synced/).waitFor();
  await region(page, "Other clones").getByText("1 live intent").waitFor();
  await page.show(`/changesets/${changeset}`);
  await page.getByText("do not count here").waitFor();
  await page.show("/landing");
  await page.getByText("The queue is empty").waitFor();
});

scenario("a spec hides nothing from the person who approves it", async (sandbox) => {
  sandbox.env.FORGE_LLM_PROVIDER = "stub";
  const repo = sandbox.repo(),
    { id, awaiting: { path } } = repo.fmg("run", "A notes API"),
    spec = fs.readFileSync(path, "utf8");
  const { page } = await dashboardOf(repo);
  await page.show(`/pipeline/${id}`);
  const hidings = [
    "<!-- WORD -->",
    "[//]: # (WORD)",
    '[a](b "WORD")',
    "```WORD\n```",
    "| a |\n| - |\n| b | WORD |",
    `${"> ".repeat(120)}WORD`,
  ];
  for (const [at, hiding] of hidings.entries()) {
    fs.writeFileSync(path, `${spec}\n${hiding.replace("WORD", `secret${at}`)}\n`);
    await page.locator(".prose").getByText(`secret${at}`).waitFor();
  }
  fs.writeFileSync(path, `${spec}\nleft\u202eright\u{e0041}\n`);
  await page.locator(".prose").getByText("left\\u202eright\\ue0041").waitFor();
});

scenario("the page asks for nothing while nothing changes, and a broken connection misses nothing", async (sandbox) => {
  const repo = sandbox.repo(), server = await serveDashboard(repo), sockets = new Set();
  let isDown = false;
  const relay = net.createServer((near) => {
    if (isDown) return near.destroy();
    const far = net.connect(server.port, "127.0.0.1");
    for (const socket of [near, far]) sockets.add(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
  });
  await new Promise((resolve) => relay.listen(0, "127.0.0.1", resolve));
  sandbox.onRemove(() => (relay.close(), sockets.forEach((socket) => socket.destroy())));
  const origin = `http://127.0.0.1:${relay.address().port}`;
  const page = await signIn(await startBrowser(sandbox), { origin, link: `${origin}/#key=${server.key}` });
  await page.clock.install();
  await page.show("/");
  await page.getByText("Code scanned").waitFor();
  // Longer than the server's own recheck; and then an hour of the page's timers.
  await eventually(async () => {
    const before = page.requests.length;
    await new Promise((resolve) => setTimeout(resolve, 3500));
    await page.clock.runFor(3_600_000);
    return page.requests.length === before;
  });

  isDown = true;
  sockets.forEach((socket) => socket.destroy());
  await page.getByText("Reconnecting").waitFor();
  clash(repo);
  isDown = false;
  await page.getByText("Replace PaymentService with Stripe").waitFor();
  await page.getByText("Live", { exact: true }).waitFor();
});

scenario("without the sign-in nothing shows, and a new link signs an old tab in again", async (sandbox) => {
  const repo = sandbox.repo(), { browser, server, page } = (clash(repo), await dashboardOf(repo));
  const stranger = await (await browser.newContext()).newPage();
  await stranger.goto(`${server.origin}/#key=${server.token}`);
  await stranger.getByText("You are not signed in").waitFor();
  assert.deepEqual(await page.context().cookies(), []);

  process.kill(server.child.pid, "SIGTERM");
  assert.equal((await server.done).code, 0);
  const next = await serve(repo, `ui --no-open --port ${server.port}`);
  await page.getByText("You are not signed in").waitFor();
  assert.doesNotMatch(await page.content(), /PaymentService/);
  await page.goto(next.link);
  await page.getByText("Replace PaymentService with Stripe").waitFor();
});

scenario("the keyboard moves, filters and switches the theme, and a broken config is explained", async (sandbox) => {
  const repo = sandbox.repo(), { page } = (clash(repo), await dashboardOf(repo, { colorScheme: "light" }));
  const background = () => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor),
    light = await background();
  await page.keyboard.press("j");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "symbol:PaymentService" }).waitFor();
  await page.goBack();
  await page.getByRole("heading", { name: "Overview" }).waitFor();
  await page.keyboard.press("7");
  await page.getByRole("heading", { name: "History" }).waitFor();
  await page.keyboard.press("/");
  await page.keyboard.type("intent.published");
  await eventually(async () => await page.locator(".log").count() === 2);
  await page.getByLabel("Every agent").selectOption({ label: "ben" });
  await eventually(async () => await page.locator(".log").count() === 1);
  await button(page, "Switch between light and dark").press("Enter");
  await page.reload();
  await page.locator(".log", { hasText: "Add PayPal" }).waitFor();
  assert.notEqual(await background(), light);

  repo.write({ ".sdd/sdd.config.yaml": "pipeline:\n  jobs: many\n" });
  await page.getByText(/sdd\.config\.yaml:2/).waitFor();
  repo.write({ ".sdd": null });
  await page.locator(".log").waitFor();
});
