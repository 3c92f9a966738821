import assert from "node:assert/strict";
import * as fc from "fast-check";
import { findCredential, redactSecrets } from "../../../core/guard/credentials.ts";
import { FAKES, noise } from "./cases.ts";

const TOKENS = [
  FAKES["github-token"],
  FAKES["aws-key-id"],
  FAKES["anthropic-key"],
  FAKES["private-key"],
  FAKES["private-key"].replaceAll("\n", "\\n"),
  `github_pat_${noise(82)}`,
  `glpat-${noise(20)}`,
  `sk-proj-${noise(64)}`,
  `sk_live_${noise(24)}`,
  `xoxb-2${noise(40)}`,
  `AIza${noise(35)}`,
  `npm_${noise(36)}`,
];

Deno.test("a token is found and redacted wherever it stands, and nothing else changes", () => {
  const words = fc.stringMatching(/^[a-z ,.\n]{0,20}$/), edge = fc.constantFrom(" ", '"', "\n", "=", "'");
  fc.assert(
    fc.property(fc.constantFrom(...TOKENS), words, edge, words, (token, before, quote, after) => {
      const around = (middle) => before + quote + middle + quote + after;
      assert.ok(findCredential(around(token)));
      assert.equal(redactSecrets(around(token)), around("[redacted]"));
    }),
    { seed: 4, numRuns: 300 },
  );
});

Deno.test("a generated value is a credential where its name or place says so", () => {
  for (const text of ['API_KEY = "<>"', '"client_secret": "<>"', "Authorization: Bearer <>", "db://me:<>@db.acme.io"]) {
    assert.ok(findCredential(text.replace("<>", FAKES.random)), text);
    assert.equal(redactSecrets(text.replace("<>", FAKES.random)), text.replace("<>", "[redacted]"));
  }
});

Deno.test("placeholders, names and hashes are not credentials", () => {
  const harmless = [
    "AKIAIOSFODNN7EXAMPLE",
    `ghp_${"x".repeat(36)}`,
    "sk-ant-api03-your-key-goes-here-0000000000",
    'if (text.startsWith("-----BEGIN PRIVATE KEY-----")) return;',
    'const token = "END_OF_STATEMENT_2";',
    "password = settings.DATABASE_PASSWORD_V2_PRIMARY",
    "postgres://postgres:Secret123@localhost/shop",
    `"integrity": "sha512-${noise(86)}=="`,
    `id = "${FAKES.random}"`,
  ];
  assert.deepEqual(harmless.filter((text) => findCredential(text)), []);
});

Deno.test("redaction also hides passwords too plain to deny", () => {
  assert.equal(
    redactSecrets("PGPASSWORD=hunter2 psql db://me:pw@localhost --token abc"),
    "PGPASSWORD=[redacted] psql db://me:[redacted]@localhost --token [redacted]",
  );
});
