// Each folder here holds what one release stored. None of them may change, and every later build must open them all.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { MIGRATIONS } from "../../core/ledger/schema.ts";
import { FMG, scenario } from "../harness.ts";

function restore(sandbox, folder) {
  const repo = sandbox.repo(null, "moved shop"),
    unpacked = (name) => gunzipSync(fs.readFileSync(join(folder, `${name}.gz`)));
  repo.git("fetch", "-q", "--update-head-ok", join(folder, "shop.bundle"), "refs/*:refs/*");
  repo.git("reset", "-q", "--hard");
  fs.cpSync(join(folder, "specs"), join(repo.path, ".sdd/specs"), { recursive: true });
  fs.cpSync(join(folder, "state"), join(repo.path, ".git/fmg"), { recursive: true });
  fs.writeFileSync(repo.ledger, unpacked("state.sqlite3"));
  return { repo, ...JSON.parse(unpacked("answers.json")) };
}

/** Leases have ended since, and the repository has moved. */
function timeless(value, root) {
  const text = JSON.stringify(value, (key, each) => key === "status" && each === "EXPIRED" ? "ACTIVE" : each);
  return JSON.parse(text.replaceAll(`${root}/.git/fmg`, "STATE"));
}

for (const version of fs.readdirSync(import.meta.dirname).filter((name) => /^\d/.test(name))) {
  scenario(`what ${version} stored opens whole, and its unfinished work lands`, async (sandbox) => {
    sandbox.env.FORGE_LLM_PROVIDER = "stub";
    const { repo, root, replies, accepted } = restore(sandbox, join(import.meta.dirname, version));
    if (repo.sql("PRAGMA user_version")[0].user_version < MIGRATIONS.length) {
      const before = fs.readFileSync(repo.ledger);
      assert.match(repo.refuses("MIGRATION_REQUIRED", "status"), /fmg ledger migrate --yes/);
      assert.match((await (await repo.mcp()).raw("status")).content[0].text, /fmg ledger migrate --yes/);
      const event = {
        session_id: "one",
        cwd: repo.path,
        tool_name: "Bash",
        tool_input: { command: "git push --force origin main" },
      };
      const hook = (phase) => repo.exec(FMG, ["hook", phase, "--client", "claude"], { input: JSON.stringify(event) });
      assert.match(JSON.stringify(hook("pre-tool")), /protected/);
      assert.match(JSON.stringify(hook("session-start")), /fmg ledger migrate --yes/);
      assert.deepEqual(fs.readFileSync(repo.ledger), before);
      assert.ok(fs.existsSync(repo.fmg("ledger migrate --yes").backup));
    }
    for (const [line, reply] of Object.entries(replies)) {
      assert.partialDeepStrictEqual(timeless(repo.fmg(line), repo.path), timeless(reply, root), line);
    }
    assert.deepEqual(repo.fmg("status").features.map(({ state }) => state), ["done", "ready"]);
    assert.equal(repo.fmg("decisions search postgres")[0].title, "Use PostgreSQL");
    const { agent, conflicts } = repo.fmg("work begin --name new --summary Drop --scope symbol:PaymentService=remove");
    assert.equal(conflicts.filter(({ severity }) => severity === "HIGH").length, 2, agent.id);

    assert.deepEqual(repo.fmg("land").landed.map(({ changeset_id }) => changeset_id), [accepted]);
    assert.equal(repo.fmg("resume 002").state, "done");
    for (const feature of ["001", "002"]) assert.equal(repo.fmg(`land ${feature}`).landed.length, 1);
    assert.equal(repo.fmg("events audit").valid, true);
  });
}
