import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { Ledger } from "../../core/ledger/ledger.ts";
import { recordDecision } from "../../core/memory/decisions.ts";
import { searchDecisions } from "../../core/memory/search_decisions.ts";
import { wordsOf } from "../../core/memory/words.ts";
import { scenario } from "../harness.ts";

/** A ledger that holds `drafts`, each a title or some fields. `search` gives titles. */
function storeOf(sandbox, drafts) {
  const ledger = new Ledger({ path: join(sandbox.path, "ledger/state.sqlite3"), commonDir: null }, true);
  sandbox.onRemove(() => ledger.close());
  const add = (more) =>
    ledger.transaction((db) => {
      for (const draft of more) {
        recordDecision({ db, now: "2025" }, {
          source: "added",
          ...typeof draft === "string" ? { title: draft } : draft,
        });
      }
    });
  add(drafts);
  return {
    add,
    search: (query) => ledger.transaction((db) => searchDecisions(db, query, 10)).map(({ title }) => title),
  };
}

scenario("a word is found by its start, in any case, with or without accents, and in any script", (sandbox) => {
  const expected = {
    "Use PostgreSQL for orders": ["postgres", "POSTGRESQL", "sql", "order", "ｐｏｓｔｇｒｅｓ"],
    "Files go to S3": ["S3", "s3", "go", "s3?"],
    "The S30 goal": ["s30", "goal"],
    "Autenticación sin sesión": ["autenticacion", "AUTENTICACIÓN", "autenticacio\u0301n", "sesiones"],
    "Cafe at the Straße": ["café", "strasse"],
    "PaymentService is stateless": ["payment", "PaymentService", "paymentservice", "payment_service"],
    "Wrap retry_policy in HTTPClient": ["retryPolicy", "policies", "http", "client", "RETRY_POLICY"],
    "订单使用数据库": ["数据库", "订单", "库"],
    "キャッシュにRedisを使う": ["キャッシュ", "redis", "ｷｬｯｼｭ"],
    "데이터베이스를 나눈다": ["데이터베이스"],
    "Храним Журнал": ["журнал"],
    "Bindings in C++": ["c++"],
    "Tools in C#": ["C#"],
    "Redirect old URLs": ["url", "redirects"],
  };
  const { search } = storeOf(sandbox, Object.keys(expected));
  for (const [title, queries] of Object.entries(expected)) {
    for (const query of queries) assert.deepEqual(search(query), [title], query);
  }
  for (const query of ["s", "mongo", "*", '"', "()", "🙂", "title:"]) assert.deepEqual(search(query), [], query);
});

scenario("more words, rarer words, titles and standing decisions rank first", (sandbox) => {
  const { search } = storeOf(sandbox, [
    "Cache sessions in Redis",
    { title: "Cache sessions in Memcached", status: "superseded" },
    { title: "Keep it simple", rationale: "A cache would hide the fault" },
    "Cache pages",
    "Post the bills",
    "Postgres holds the bills",
  ]);
  assert.deepEqual(search("cache"), [
    "Cache pages",
    "Cache sessions in Redis",
    "Keep it simple",
    "Cache sessions in Memcached",
  ]);
  assert.deepEqual(search("why do we cache the sessions?")[0], "Cache sessions in Redis");
  assert.deepEqual(search("cache memcached")[0], "Cache sessions in Memcached");
  assert.deepEqual(search("pages NOT redis AND unheard").sort(), ["Cache pages", "Cache sessions in Redis"]);
  assert.deepEqual(search("post"), ["Post the bills", "Postgres holds the bills"]);
});

scenario("an old decision still wins among thousands that share its words", (sandbox) => {
  const filler = Array.from({ length: 2000 }, (_, index) => (
    { title: `Choice ${index}`, rationale: `The service uses ${index % 2 ? "a queue" : "a cache"}` }
  ));
  const both = { title: "Both", rationale: "A queue feeds the cache" };
  const { search } = storeOf(sandbox, ["One service per team", "Zeppelin reports", both, ...filler]);
  assert.equal(search("service")[0], "One service per team");
  assert.equal(search("zeppelin service")[0], "Zeppelin reports");
  assert.equal(search("queue cache")[0], "Both");
  assert.equal(search("choice 7")[0], "Choice 7");
  assert.equal(search("uses").length, 10);
});

scenario("any text is a query, and finds the decision that it is the title of", async (sandbox) => {
  const { add, search } = storeOf(sandbox, ["Something"]);
  const piece = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom('"', "*", " OR ", "NEAR(", "^", "-", ":", "\0", "aB"),
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 6 }), fc.uuid(), (pieces, unique) => {
      const text = pieces.join(""), title = `${text} u${unique.replaceAll("-", "")}`;
      add([title]);
      assert.equal(search(text).length > 0, wordsOf(text).length > 0);
      assert.equal(search(title)[0], title);
    }),
    { seed: 7, numRuns: 150 },
  );
});
