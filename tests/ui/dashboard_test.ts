import assert from "node:assert/strict";
import { ClientSession, RENAMED, SHOP } from "../core/clients/speakers.ts";
import { scenario } from "../harness.ts";
import { checkedRepo, Worker } from "../work.ts";
import { serveDashboard } from "./served.ts";

scenario(
  "the first screen shows edits that nobody declared, and no lesser conflict with landed work",
  async (sandbox) => {
    const repo = checkedRepo(sandbox, SHOP), { send, key } = await serveDashboard(repo);
    const view = async (path) =>
      (await send(`GET /ui/views${path}`, undefined, { Authorization: `Bearer ${key}` })).text;
    const ana = new Worker(repo, "ana", ["api:/pay=modify"]), ben = new Worker(repo, "ben", ["api:/pay=extend"]);
    const { id } = ben.begun.conflicts.find(({ severity }) => severity === "MEDIUM");
    assert.ok((await view("/")).includes(id));

    ana.accepted({ "pay.txt": "1\n" });
    repo.fmg("land");
    new ClientSession("claude", repo.worktree("cat")).edit(...RENAMED);
    const overview = await view("/");
    assert.match(overview, /0 open conflicts.*Changed src\/price\.ts/s);
    assert.ok(!overview.includes(id));
    assert.match(await view("/conflicts"), new RegExp(`With work that has landed.*${id}`, "s"));
  },
);
