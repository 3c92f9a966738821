/** @jsxImportSource hono/jsx */
import { basename } from "node:path";
import { type Context, Hono } from "hono";
import { getMimeType } from "hono/utils/mime";
import { mainCheckout } from "../../core/config/locations.ts";
import { transact } from "../../core/coordination/workspace.ts";
import { FmgError, toFmgError } from "../../core/fmg_error.ts";
import { readLandingQueue } from "../../core/overview/landing_queue.ts";
import { readBody } from "../api/serve_route.ts";
import type { ChangeFeed } from "../change_feed.ts";
import type { Gatekeeper } from "../gatekeeper.ts";
import type { Host } from "../host.ts";
import { ASSETS, MODULES } from "./assets.ts";
import { readCollisions } from "./collisions.ts";
import { type Counts, Frame, Shell } from "./frame.tsx";
import { featureNeed, reportOpenFeatures } from "./needs.ts";
import { Empty } from "./parts/basics.tsx";
import type { Page, View, Visit } from "./view.ts";
import { conflict } from "./views/conflict.tsx";
import { conflicts } from "./views/conflicts.tsx";
import { feature } from "./views/feature.tsx";
import { fleet } from "./views/fleet.tsx";
import { history } from "./views/history.tsx";
import { landing } from "./views/landing.tsx";
import { overview } from "./views/overview.tsx";
import { pipeline } from "./views/pipeline.tsx";
import { provenance } from "./views/provenance.tsx";
import { spend } from "./views/spend.tsx";
import { WorktreeWatch } from "./worktree_watch.ts";

const VIEWS: Record<string, View> = {
  "/": overview,
  "/fleet": fleet,
  "/conflicts": conflicts,
  "/conflicts/:id": conflict,
  "/pipeline": pipeline,
  "/pipeline/:name": feature,
  "/landing": landing,
  "/spend": spend,
  "/history": history,
  "/history/:tab": history,
  "/changesets/:id": provenance,
};

/** How many entries of the landing queue a view shows. The others only count them. */
const QUEUE_ROWS = new Map<View, number>([[overview, 3], [landing, 25]]);

/** The dashboard: the same empty document at each path, and under /ui/views what fills it, for whoever is signed in. */
export function createDashboard(host: Host, gatekeeper: Gatekeeper, feed: ChangeFeed): Hono {
  const app = new Hono(), watch = new WorktreeWatch(feed);

  async function render(c: Context, view: View): Promise<Response> {
    if (gatekeeper.identify(c.req.header("Authorization")) !== "sign-in") {
      throw new FmgError("FORBIDDEN", 'The dashboard takes the sign-in that "fmg ui" gives, not the API token.');
    }
    const path = c.req.path.slice("/ui/views".length), asked = { ...c.req.query(), ...c.req.param() };
    let project = "", counts: Counts = {}, page: Page;
    try {
      const workspace = await host.workspace("operator"), { repository, cwd } = workspace;
      project = basename(repository ? mainCheckout(repository) : cwd);
      const look = watch.current(workspace), features = await reportOpenFeatures(workspace);
      const queue = transact(workspace, (tx) => readLandingQueue(tx, QUEUE_ROWS.get(view) ?? 0));
      const visit = { workspace, asked, look, features, queue, collisions: readCollisions(workspace, look) };
      counts = countsOf(visit);
      page = await view(visit);
    } catch (thrown) {
      page = failurePage(toFmgError(thrown));
    }
    return await c.html(<Frame page={page} path={path} project={project} counts={counts} />);
  }

  for (const [path, view] of Object.entries(VIEWS)) {
    app.get(path, (c) => c.html(<Shell modules={Object.keys(MODULES)} />));
    app.get(`/ui/views${path}`, (c) => render(c, view));
  }
  app.post(
    "/ui/sign-in",
    async (c) => c.json({ ok: true, data: { key: gatekeeper.signIn(String((await readBody(c)).secret)) } }),
  );
  for (const [name, text] of ASSETS) {
    app.get(`/assets/${name}`, (c) => c.body(text, 200, { "Content-Type": getMimeType(name)! }));
  }
  return app;
}

function countsOf({ features, collisions, queue }: Visit): Counts {
  return {
    "/conflicts": { count: collisions.high, tone: "red", meaning: "HIGH conflicts" },
    "/pipeline": { count: features.filter(featureNeed).length, tone: "blue", meaning: "Features that need you" },
    "/landing": { count: queue.total_queued, tone: "green", meaning: "ChangeSets in the queue" },
  };
}

function failurePage({ code, message }: FmgError): Page {
  const title = code === "NOT_FOUND" ? "Not found" : "This cannot be shown";
  return {
    title,
    body: (
      <div class="card">
        <Empty icon="warning" title={code}>{message}</Empty>
      </div>
    ),
  };
}
