import assert from "node:assert/strict";
import { awaitHealth, probe } from "../../core/pipeline/deploy/health.ts";
import { scenario } from "../harness.ts";
import { serve } from "./service.ts";

scenario(
  "a probe follows redirects within its origin only, and outwaits no silent or endless server",
  async (sandbox) => {
    let strayed = false;
    const other = await serve(sandbox, (_, response) => (strayed = true, response.end()));
    const { origin, close } = await serve(sandbox, ({ url }, response) => {
      const location = { "/moved": "/ok", "/away": other.origin, "/loop": "/loop" }[url];
      if (location) response.writeHead(302, { location }).end();
      else if (url === "/endless") response.write("still going");
      else if (url !== "/silent") response.writeHead(url === "/ok" ? 204 : 404).end();
    });
    const problems = [];
    for (const path of ["/moved", "/endless", "/away", "/loop", "/missing"]) {
      problems.push(
        (await probe(origin + path)).problem,
      );
    }
    assert.deepEqual(problems, [
      ...[undefined, undefined],
      ...[`it redirects to ${other.origin}, which is not followed`, "it redirects in a loop", "status 404"],
    ]);
    assert.equal(strayed, false);
    assert.match((await probe(`${origin}/silent`, undefined, 100)).problem, /^no answer/);
    await close();
    assert.deepEqual((({ healthy, status }) => [healthy, status])(await probe(origin)), [false, null]);
  },
);

scenario("a server that answers once and then fails is not healthy", async (sandbox) => {
  const statuses = [503, 200],
    { origin } = await serve(sandbox, (_, response) => response.writeHead(statuses.shift() ?? 500).end());
  assert.equal((await awaitHealth(origin, 1)).problem, "status 500");
});
