import assert from "node:assert/strict";
import { observeWork } from "../../../core/scan/observe_work.ts";
import { scanCandidate, scanWorktrees } from "../../../core/scan/scan.ts";
import { testRepository } from "../git/test_repository.ts";
import { findings, gaps, RENAME, SHOP, USE } from "./shop.ts";

Deno.test("a candidate is compared with each other side, and those not with each other", async () => {
  await using repo = testRepository();
  repo.commit(SHOP);
  const accepted = repo.worktree("accepted").commit(RENAME), peer = repo.worktree("peer"), mine = repo.worktree("mine");
  peer.write({ "src/other.ts": USE["src/bill.ts"] });
  mine.write(USE);
  const others = [{ name: "chg_1", ref: accepted }, { name: "peer", worktree: peer.path }, {
    name: "gone",
    worktree: "/gone",
  }];
  const report = await scanCandidate(repo.repository(), { name: "me", worktree: mine.path }, others);
  assert.deepEqual([findings(report), gaps(report)], [["HIGH total chg_1/me -> me"], ["gone: not compared"]]);
  await assert.rejects(scanCandidate(repo.repository(), { name: "me", ref: "nope" }, []), { code: "NOT_FOUND" });
});

Deno.test("recall rereads the files that were dirty elsewhere, and asks again once HEAD has moved", async () => {
  await using repo = testRepository();
  repo.commit(SHOP);
  const ana = repo.worktree("ana"), ben = repo.worktree("ben");
  const afterEdit = async () => findings(await scanWorktrees(repo.repository(), { only: ben.path, recall: true }));
  ana.write(RENAME);
  assert.deepEqual(await afterEdit(), []);
  ben.write(USE);
  assert.deepEqual(await afterEdit(), ["HIGH total ana/ben -> ben"]);
  ana.git("checkout", ".");
  assert.deepEqual(await afterEdit(), []);
  ana.commit({ "src/cart.ts": null });
  assert.equal((await afterEdit()).length, 1);
});

Deno.test("observed work is a side's own, without the target's changes or what has landed", async () => {
  await using repo = testRepository();
  repo.commit(SHOP);
  const ana = repo.worktree("ana");
  ana.commit({ "README.md": "landed\n" });
  ana.write({ ...RENAME, "src/page.ts": null });
  repo.commit({ "README.md": "landed\n", "src/main.ts": "export const x = 1;\n" });
  const { files, symbols } = await observeWork(repo.repository(), { name: "ana", worktree: ana.path });
  assert.deepEqual(files, [{ path: "src/cart.ts", operation: "modify" }, { path: "src/page.ts", operation: "remove" }]);
  assert.deepEqual(symbols.map(({ name, operation }) => `${operation} ${name}`), ["rename total", "remove title"]);
});
