import assert from "node:assert/strict";
import { scanRefs } from "../../../../core/scan/scan.ts";
import { testRepository } from "../../git/test_repository.ts";

async function scan(base, left, right) {
  await using repo = testRepository();
  repo.commit(base);
  for (const [name, files] of Object.entries({ left, right })) repo.worktree(name).commit(files);
  const { conflicts } = await scanRefs(repo.repository(), ["left", "right"]);
  assert.ok(conflicts.every(({ severity }) => severity === "MEDIUM"));
  return conflicts;
}

Deno.test("a textual conflict shows each side's own line", async () => {
  const [{ evidence }] = await scan({ f: "a\nb\nc\nd\ne\n" }, { f: "new\nnew\na\nb\nc\nL\ne\n" }, {
    f: "a\nb\nc\nR\ne\n",
  });
  assert.deepEqual([evidence.rule, evidence.left, evidence.right], [
    "FM-M001",
    { side: "left", file: "f", line: 6, source: "L" },
    { side: "right", file: "f", line: 4, source: "R" },
  ]);
});

Deno.test("each kind of textual conflict says who did what", async () => {
  const conflicts = await scan(
    { gone: "1\n", image: "\0a", "old/kept": "kept\n", twice: "renamed twice\n" },
    {
      gone: null,
      image: "\0b",
      old: null,
      "new/kept": "kept\n",
      both: "L\n",
      place: "file\n",
      twice: null,
      a: "renamed twice\n",
    },
    {
      gone: "2\n",
      image: "\0c",
      "old/added": "x\n",
      both: "R\n",
      "place/x": "in\n",
      twice: null,
      b: "renamed twice\n",
    },
  );
  assert.deepEqual(conflicts.map(({ explanation }) => explanation.replace(/, so Git.*/, "")), [
    "left and right both change the binary file image",
    "left and right disagree on whether place is a file or a folder",
    "left and right each write their own both",
    "left and right have a rename/rename conflict at twice, a, b",
    "left deletes gone, which right changes",
    "right adds old/added to a folder that left renames (it would become new/added)",
  ]);
});

Deno.test("two new migrations with one number clash, in each tool's naming", async () => {
  const files = (paths) => Object.fromEntries(paths.map((path) => [path, `# ${path}\n`]));
  const pairs = {
    "app/migrations/0002": ["app/migrations/0002_a.py", "app/migrations/0002_b.py"],
    "db/migrate/20240101120000": ["db/migrate/20240101120000_a.sql", "db/migrate/20240101120000_b.sql"],
    "migrations/7": ["migrations/007_a.up.sql", "migrations/7_b.up.sql"],
    "prisma/migrations/3": ["prisma/migrations/3_a/migration.sql", "prisma/migrations/3_b/migration.sql"],
    "sql/1_2": ["sql/V1.2__a.sql", "sql/V1_2__b.sql"],
  };
  const nearMisses = [
    ["one/migrations/0003_a.py", "two/migrations/0003_b.py"],
    ["migrations/8_same.up.sql", "migrations/8_same.down.sql"],
    ["sql/V2_1__a.sql", "sql/V2_2__b.sql"],
    ["lessons/01_a.sql", "lessons/01_b.sql"],
    ["db/migrations/2024-01-01-100000_a/up.sql", "db/migrations/2024-01-01-110000_b/up.sql"],
    ["db/migrations/2024-05-01_a.sql", "db/migrations/2024-06-01_b.sql"],
    ["docs/migration/5_a.md", "docs/migration/5_b.md"],
    ["migrations/2024/0001_a.sql", "migrations/2024/0002_b.sql"],
  ];
  const [left, right] = [0, 1].map((side) => files([...Object.values(pairs), ...nearMisses].map((pair) => pair[side])));
  const conflicts = await scan({}, left, right);
  assert.deepEqual(conflicts.map(({ scope }) => scope.key).sort(), Object.keys(pairs));
});
