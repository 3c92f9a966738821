// The dashboard in Chromium, on a ledger of 200 agents and 100,000 events. It reads memory and CPU from /proc.
import fs from "node:fs";
import { Database } from "../../wasm/sqlite/database.ts";
import { appendEvent, latestSeq } from "../../core/ledger/events.ts";
import { signIn, startBrowser } from "../browser/browser.ts";
import { LISTS } from "../browser/busy_shop.ts";
import { eventually } from "../harness.ts";
import { serveDashboard } from "../ui/served.ts";
import { planner } from "./coordination.ts";
import { median, medians, printTable } from "./measure.ts";

const AGENTS = 200, EVENTS = 100_000, STREAMS = 50, IDLE_SECONDS = 30;

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Each agent begins five pieces of work. The rest of the log repeats those events, in one transaction. */
async function fill(repo, { call }) {
  const plan = planner();
  for (let n = 0; n < AGENTS; n++) {
    const { id } = await call("POST /v1/agents/register", { name: `agent${n}` });
    for (let turn = 0; turn < 5; turn++) await call("POST /v1/work/begin", { agent_id: id, ...plan() });
  }
  const sample = await call("GET /v1/events?limit=1000"), db = new Database(repo.ledger, "write");
  db.transaction(() => {
    for (let seq = latestSeq(db); seq < EVENTS; seq++) appendEvent(db, sample[seq % sample.length]);
  });
  db.close();
}

export async function run(sandbox) {
  const repo = sandbox.repo(), filler = await serveDashboard(repo);
  await fill(repo, filler);
  filler.child.kill();
  const server = await serveDashboard(repo), browser = await startBrowser(sandbox), proc = `/proc/${server.child.pid}`;
  const megabytes = (field) =>
    Number(new RegExp(`${field}:\\s*(\\d+)`).exec(fs.readFileSync(`${proc}/status`, "utf8"))[1]) / 1024;
  const ticks = () =>
    fs.readFileSync(`${proc}/stat`, "utf8").split(" ").slice(13, 17).reduce((sum, part) => sum + Number(part), 0);

  const loads = [];
  for (let round = 0; round < 7; round++) {
    const page = await (await browser.newContext()).newPage();
    await page.addInitScript(() => {
      globalThis.shown = new Promise((resolve) =>
        new MutationObserver(() =>
          document.querySelector("main .row") && requestAnimationFrame(() => resolve(performance.now()))
        )
          .observe(document, { childList: true, subtree: true })
      );
    });
    await pause(500);
    await page.goto(server.link, { waitUntil: "commit" });
    loads.push(await page.evaluate(() => globalThis.shown));
    await page.context().close();
  }

  const page = await signIn(browser, server), delays = [];
  await page.getByText("Code scanned").waitFor();
  for (let round = 0; round < 15; round++) {
    await page.evaluate((text) => {
      globalThis.shown = new Promise((resolve) =>
        new MutationObserver(() => document.body.textContent.includes(text) && resolve(Date.now()))
          .observe(document.body, { childList: true, subtree: true, characterData: true })
      );
    }, `News ${round}.`);
    await pause(700);
    const { intent } = repo.fmg(
      `work begin --name late${round} --scope file:late${round}=add --summary`,
      `News ${round}.`,
    );
    delays.push(await page.evaluate(() => globalThis.shown) - Date.parse(intent.created_at));
  }

  const operator = { Authorization: `Bearer ${server.key}` },
    paths = { ...LISTS, "events, with no match": "/history?q=nowhere" };
  const views = await medians(
    7,
    Object.fromEntries(
      Object.entries(paths).map((
        [name, path],
      ) => [name, () => server.send(`GET /ui/views${path}`, undefined, operator)]),
    ),
  );
  printTable(["Rendering a screen", "ms"], Object.entries(views));

  const streams = await Promise.all(Array.from({ length: STREAMS }, () => server.stream()));
  for (let n = 0; n < 1000; n++) await server.call("POST /v1/agents/register", { name: `more${n}` });
  await eventually(() => streams.every(({ events }) => events().length === 1000));
  await pause(5000);
  const before = ticks();
  await pause(IDLE_SECONDS * 1000);
  printTable(["With 200 agents and 100,000 events", "Figure"], [
    ["The first screen of a new server, in a new browser profile, ms", loads[0]],
    ["The same once the server has answered before, ms", median(loads.slice(1))],
    ["From a CLI's transaction to the page showing it, ms", median(delays)],
    ["The slowest of those, ms", Math.max(...delays)],
    ["Peak memory after 1,000 events to 50 streams, MB", megabytes("VmHWM")],
    ["CPU when idle with those streams and a page, % of a core", (ticks() - before) / IDLE_SECONDS],
  ]);
  await Promise.all(streams.map(({ close }) => close()));
}
