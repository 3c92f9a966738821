import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { formatAdr } from "../../core/memory/adr/export_decisions.ts";
import { parseAdr } from "../../core/memory/adr/parse_adr.ts";
import { Place, scenario } from "../harness.ts";

const NYGARD = `# 2. Queue emails with RabbitMQ

Date: 2024-03-01

## Status

Accepted

## Context

Sending blocks requests.

## Decision

We will queue them.

## Consequences

A broker must be watched.
`;

const MADR = `---
status: "superseded by ADR-0002"
date: 2023-05-06
tags: [mail]
---
# Send emails inline

<!-- Describe the problem. -->
## Context and Problem Statement

How are emails sent?

## Considered Options

* Inline
* A cron
  job

## Decision Outcome

Chosen option: "Inline".

\`\`\`md
## Status
Rejected
\`\`\`
`;

const summary = (repo) => repo.fmg("decisions list").map(({ title, status }) => `${title}: ${status}`).sort();

Deno.test("MADR and Nygard files are read, however they were saved", () => {
  const saved = [(text) => text, (text) => text.replaceAll("\n", "\r\n"), (text) => text.replaceAll("\n", " \n\n")];
  for (const save of [...saved, (text) => text.replace(/^## .*|^(status|date):/gim, (line) => line.toUpperCase())]) {
    const nygard = parseAdr("a.md", save(NYGARD)), madr = parseAdr("b.md", save(MADR));
    assert.deepEqual(
      [nygard.title, nygard.status, nygard.date, nygard.context, nygard.rationale],
      ["Queue emails with RabbitMQ", "accepted", "2024-03-01", "Sending blocks requests.", "We will queue them."],
    );
    assert.deepEqual(
      [madr.title, madr.status, madr.successor, madr.tags, madr.alternatives, madr.details],
      ["Send emails inline", "superseded", "0002", ["mail"], ["Inline", "A cron job"], undefined],
    );
  }
  const read = (text) => (({ title, status }) => [title, status])(parseAdr("docs/adr/0007-no-title.md", text));
  assert.deepEqual(read("ADR-7: Old style\n===\n\n* **Status:** Deprecated\n"), ["Old style", "deprecated"]);
  assert.deepEqual(read("# 2 regions\n## Status\nAccepted\n\nSuperceded by [9. X](0009-x.md)"), [
    "2 regions",
    "superseded",
  ]);
  assert.deepEqual(read("# New\n## Status\nAccepted\n\nSupersedes [1. X](0001-x.md)"), ["New", "accepted"]);
  assert.deepEqual(read("---\ntitle: Cache: why not\nstatus: on hold\n---\n"), ["Cache: why not", "proposed"]);
  assert.deepEqual(read("> Estado: rechazada\n\n## Contexto\nNada"), ["no title", "rejected"]);
});

Deno.test("what is exported reads back the same, whatever Markdown it holds", async () => {
  const line = fc.constantFrom(
    "plain",
    "## Status",
    "# Title",
    "rejected",
    "```",
    "<!--",
    "---",
    "Status: no",
    "- item",
  );
  const prose = fc.array(line, { minLength: 1, maxLength: 6 }).map((lines) => lines.join("\n"));
  await fc.assert(
    fc.property(line, prose, prose, line, (title, rationale, context, tag) => {
      const said = {
        id: `dec_${"a".repeat(32)}`,
        title,
        rationale,
        context,
        alternatives: ["One", "Two"],
        tags: [tag],
      };
      const scopes = [{ kind: "file", key: "src/{a,b}.ts" }];
      const read = parseAdr("a.md", formatAdr({ ...said, scopes, created_at: "2025-01-01" }, "proposed"));
      const expected = { ...said, scopes, status: "proposed" };
      assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, read[key]])), expected);
    }),
    { seed: 7, numRuns: 300 },
  );
});

scenario("files that people write, edit, move and delete are followed without a step", (sandbox) => {
  const repo = sandbox.repo({
    "doc/ADR/0001-inline.md": MADR,
    "doc/ADR/0002-queue.md": NYGARD,
    "doc/ADR/README.md": "# Index\n",
    "doc/ADR/adr-template.md": "# Title\n",
    "doc/guide.md": "# Guide\n",
  });
  const [queue, inline] = repo.fmg("decisions search emails");
  assert.deepEqual([queue.file, inline.superseded_by], ["doc/ADR/0002-queue.md", queue.id]);
  assert.deepEqual(repo.fmg("decisions search broker").map(({ id }) => id), [queue.id]);
  const events = () => repo.sql("SELECT count(*) AS n FROM events")[0].n, before = events();
  fs.utimesSync(join(repo.path, queue.file), 1, 1);
  assert.deepEqual([summary(repo).length, events()], [2, before]);

  repo.write({ [queue.file]: NYGARD.replace("RabbitMQ", "Kafka___") });
  assert.deepEqual([repo.fmg("decisions search rabbitmq"), repo.fmg("decisions search kafka")[0].id], [[], queue.id]);
  repo.write({
    [queue.file]: null,
    [inline.file]: null,
    ".adr-dir": "why\r\n",
    "why/mail/0002-queue.md": `\ufeff${NYGARD}`,
  });
  assert.deepEqual(summary(repo), ["Queue emails with RabbitMQ: accepted"]);

  repo.write({ "why/0003-wide.md": Buffer.from("\ufeff# Wide", "utf16le") });
  assert.match(repo.run("decisions search wide").stderr, /0003-wide\.md.*save it as UTF-8/);
  assert.match(repo.fmg("decisions scan").warnings[0], /save it as UTF-8/);

  const ana = repo.worktree("ana").write({ "doc/ADR/0004-own.md": "# Written in a worktree\n" });
  assert.equal(ana.fmg("decisions search worktree").length, 1);
  ana.write({ "doc/ADR/0004-own.md": null });
  assert.deepEqual(repo.fmg("decisions search worktree"), []);
});

scenario("an export is read by another clone, repeats nothing, and changes only a status", (sandbox) => {
  const crlf = NYGARD.replaceAll("\n", "\r\n"), repo = sandbox.repo({ "docs/adr/0002-queue.md": crlf });
  const token = `ghp_${"aB3dE6gH9jK2".repeat(3)}`;
  const added = repo.fmg(
    "decisions add --scope file:src/db --rationale",
    `Log in with ${token}`,
    "../Use PostgreSQL: año 1",
  );
  const path = "docs/adr/0003-use-postgresql-ano-1.md";
  assert.deepEqual(repo.fmg("decisions export").written, [path]);
  assert.match(repo.read(path), /Log in with \[redacted\]/);
  assert.deepEqual(repo.fmg("decisions export"), { folder: "docs/adr", written: [], updated: [] });
  assert.deepEqual(repo.fmg(`decisions show ${added.id}`), { ...added, file: path });

  repo.fmg(`decisions supersede ${repo.fmg("decisions search rabbitmq")[0].id}`, "Use SQS");
  repo.write({ "docs/adr/0002-queue.md": `${crlf}More.\r\n` });
  assert.deepEqual(repo.fmg("decisions export").updated, ["docs/adr/0002-queue.md"]);
  assert.equal(
    repo.read("docs/adr/0002-queue.md"),
    `${crlf.replace("Accepted", "superseded by 0004-use-sqs.md")}More.\r\n`,
  );

  repo.commit();
  repo.git("clone", "-q", ".", "../clone");
  const clone = new Place(sandbox, join(sandbox.path, "clone"));
  const facts = (place) =>
    place.fmg("decisions list").map(({ id, title, superseded_by, scopes }) => [id, title, superseded_by, scopes])
      .sort();
  assert.deepEqual(facts(clone), facts(repo));

  repo.write({
    "docs/adr/0005-copy.md": repo.read(path).replace("PostgreSQL", "MySQL"),
    "docs/adr/0006-twin.md": repo.read(path),
  });
  assert.deepEqual([repo.fmg("decisions search postgres").length, repo.fmg("decisions search mysql").length], [1, 1]);
  repo.write({ "docs/adr": null });
  assert.deepEqual(summary(repo), ["../Use PostgreSQL: año 1: accepted", "Use SQS: accepted"]);
});

scenario("no link or setting leads out of the project", (sandbox) => {
  const repo = sandbox.repo({ ".adr-dir": "../outside", "adr/keep": "" });
  const outside = sandbox.folder("outside").write({ "0001-a.md": "# Private\n", "adr/0001-a.md": "# Private\n" });
  fs.symlinkSync(outside.path, join(repo.path, "docs"));
  fs.symlinkSync(join(outside.path, "0001-a.md"), join(repo.path, "adr/0001-a.md"));
  assert.deepEqual(repo.fmg("decisions list"), []);
  repo.write({ adr: null }).fmg("decisions add Mine");
  assert.match(repo.refuses("INVALID_INPUT", "decisions export"), /symbolic link/);
  assert.match(repo.refuses("INVALID_INPUT", "config set memory.adr_folder a/../../outside"), /in the project/);
  assert.deepEqual(fs.readdirSync(outside.path).sort(), ["0001-a.md", "adr"]);
});

scenario("among hundreds of files a new one is seen at once, and an edit in place by a scan", (sandbox) => {
  const files = Array.from({ length: 320 }, (_, index) => [`docs/adr/${index + 1}-a.md`, `# Choice ${index}\n`]);
  const repo = sandbox.repo().write(Object.fromEntries(files));
  assert.equal(repo.fmg("decisions list").length, 320);
  assert.equal(repo.write({ "docs/adr/400-b.md": "# Zeppelin\n" }).fmg("decisions search zeppelin").length, 1);
  repo.write({ "docs/adr/1-a.md": "# Blimp\n" }).fmg("decisions scan");
  assert.equal(repo.fmg("decisions search blimp").length, 1);
});
