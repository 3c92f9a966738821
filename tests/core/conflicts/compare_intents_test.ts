import assert from "node:assert/strict";
import * as fc from "fast-check";
import picomatch from "picomatch";
import { compareIntents } from "../../../core/conflicts/compare_intents.ts";
import { inferOperation } from "../../../core/conflicts/infer_operation.ts";
import { matchDeclarations, scopeTerms } from "../../../core/conflicts/match_scopes.ts";
import { parsePathPattern, pathOverlap } from "../../../core/conflicts/path_pattern.ts";
import { plainKey } from "../../../core/conflicts/plain_key.ts";
import { parseDeclaration, parseScope } from "../../../core/conflicts/scope.ts";
import { formsOf } from "../../../core/conflicts/scope_forms.ts";

const plan = (agentName, scope, summary = `${agentName}${agentName}`) => (
  { agentName, summary, scopes: scope ? [parseDeclaration(scope)] : [] }
);
const verdicts = (one, other) =>
  compareIntents(one, other).findings.map(({ evidence, severity, score }) => `${evidence.rule} ${severity} ${score}`);

function meetInIndex(filed, sought) {
  const { lookUp, lookBelow } = scopeTerms(sought);
  return scopeTerms(filed).filedUnder.some((term) => lookUp.includes(term) || term.startsWith(lookBelow));
}

Deno.test("two declarations meet in the right rule, severity and score, from either side", () => {
  const HIGH = "FM-C001 HIGH 0.97", NEAR = "FM-C001 MEDIUM 0.873", HELD = "FM-C001 MEDIUM 0.728";
  for (
    const [one, other, expected] of [
      ["symbol:PaymentService=replace", "symbol:paymentservice=extend", HIGH],
      ["schema:users=rename", "SCHEMA: users =Migrate", "FM-C002 HIGH 0.97"],
      ["api:GET /users=add", "api:get /users=modify", "FM-C003 MEDIUM 0.97"],
      ["symbol:Cart.total=remove", "symbol:Cart::total=modify", HIGH],
      ["symbol:Cart#total=remove", "symbol:Cart.total()=modify", HIGH],
      ["symbol:App\\Report::render=remove", "symbol:app/report.render=modify", HIGH],
      ["symbol:App\\Report::render=remove", "symbol:Report.render=modify", NEAR],
      ["symbol:Billing\\Report=remove", "symbol:Admin\\Report=modify", NEAR],
      ["symbol:App.Billing.Report=remove", "symbol:Report=modify", NEAR],
      ["symbol:Cart.total=remove", "symbol:Invoice.total=modify", null],
      ["symbol:Report=replace", "symbol:Report::render=modify", HELD],
      ["symbol:Report=extend", "symbol:Report::render=modify", null],
      ["symbol:PaymentService=replace", "api:PaymentService=extend", NEAR],
      ["symbol:PaymentService=replace", "symbol:PaymentServiceImpl=add", "FM-C001 MEDIUM 0.76"],
      ["symbol:PaymentService=replace", "symbol:UserService=add", null],
      ["config:FEATURE=on=remove", "config:feature=on=modify", HIGH],
      ["domain:Café=remove", "domain:Cafe\u0301=extend", HIGH],
      ["file:./src//a.ts=remove", "file:src\\a.ts=modify", HIGH],
      ["file:src/legacy=remove", "file:src/legacy/a.ts=modify", HIGH],
      ["file:src/legacy/=remove", "file:src/legacy/**/*.ts=modify", HIGH],
      ["file:src/**/*.{ts,tsx}=replace", "file:src/ui/a.tsx=modify", HIGH],
      ["file:app/[id]/page.tsx=remove", "file:app/[id]/*.tsx=modify", HIGH],
      ["file:app/[id]/page.tsx=remove", "file:app/i/page.tsx=modify", null],
      ["file:src/*.test.ts=remove", "file:src/user*=modify", NEAR],
      ["file:src/**/*.ts=remove", "file:src/auth/=modify", NEAR],
      ["file:src/*.ts=remove", "file:src/*.css=modify", null],
      ["file:src/*.ts=remove", "file:src/deep/a.ts=modify", null],
      ["file:**/*.ts=remove", "file:README.md=modify", null],
      ["file:src/legacy=remove", "file:src/legacy2/a.ts=modify", null],
      ["file:src/billing/user/index.ts=remove", "file:src/user/billing/index.ts=modify", null],
      ["file:payment_service.ts=remove", "symbol:PaymentService=modify", null],
      ["api:GET /users/:id=remove", "api:get  /users/{userId}/=modify", HIGH],
      ["api:GET /users/<int:id>?full=1=remove", "api:GET:/users/[id]=modify", HIGH],
      ["api:GET /users/:id=remove", "api:GET /users/me=modify", null],
      ["api:GET /api/v1/users/:id=remove", "api:GET /api/v1/orders/:id=modify", null],
      ["api:GET /api/v1/users/:id=remove", "api:PUT /api/v1/users/:id=modify", null],
      ["api:/users=remove", "api:POST /users=add", HELD],
      ["api:/v1/*=remove", "api:GET /v1/users/{id}=extend", HELD],
      ["schema:users=remove", "schema:users.email=add", HELD],
      ["schema:users=extend", "schema:users.email=remove", null],
      ["config:database=replace", "config:database.pool.size=add", HELD],
      ["config:users=replace", "schema:users.email=add", null],
      ["symbol:src/queue.ts:Queue=replace", "symbol:Queue=add", NEAR],
      ["symbol:src/a.ts:load=remove", "symbol:lib/b.ts#load=modify", null],
      ["file:src/tax.ts=remove", "symbol:src/tax.ts::vat=add", HELD],
    ]
  ) {
    for (const [a, b] of [[one, other], [other, one]]) {
      assert.deepEqual(verdicts(plan("ana", a), plan("ben", b)), expected ? [expected] : [], `${a} against ${b}`);
      if (expected === HIGH || expected === HELD) {
        assert.ok(meetInIndex(parseDeclaration(a), parseDeclaration(b)), `${a}, ${b}`);
      }
    }
  }
});

Deno.test("what the code says of two symbols outweighs how they are spelled", () => {
  const defined = (text, name, file) => ({ ...parseDeclaration(text), resolved: { name, file } });
  const cart = defined("symbol:src/shop/cart.ts:Cart=replace", "Cart", "src/shop/cart.ts");
  const newMember = parseDeclaration("symbol:Cart.discount=add");
  assert.equal(matchDeclarations(cart, newMember).how, "a symbol and what holds it");
  assert.ok(meetInIndex(cart, newMember) && meetInIndex(newMember, cart));
  assert.equal(
    matchDeclarations(cart, defined("symbol:src/shop/cart.ts:cart=modify", "cart", "src/shop/cart.ts")),
    null,
  );
  const [open, close] = ["open", "close"].map((name) =>
    defined(`symbol:src/shop/cart.ts:${name}=remove`, name, "a.ts")
  );
  assert.equal(matchDeclarations(open, close), null);
});

Deno.test("a key loses what is written around its name, and nothing else", () => {
  for (
    const [typed, plain] of [
      ["symbol:`Cart`", "Cart"],
      ["symbol:class Cart", "Cart"],
      ["symbol:async def total(items)", "total"],
      ["symbol:pkg.(*Service).Cancel", "pkg.Service.Cancel"],
      ["symbol:func (s *Service) Cancel", "Service.Cancel"],
      ["symbol:Cart.prototype.total", "Cart.total"],
      ["symbol:Mailer->send", "Mailer.send"],
      ["symbol:Cart -> Basket", "Cart"],
      ["file:src/a.ts → src/b.ts", "src/a.ts"],
      ["file:src/a.ts:12-30", "src/a.ts"],
      ["file:src/a.ts#L4", "src/a.ts"],
      ["file:src/a.ts, lib/b.ts", "{src/a.ts,lib/b.ts}"],
      ["file:src/{a.ts,b.ts}", "src/{a.ts,b.ts}"],
      ["env:$PORT", "PORT"],
      ["schema:public.users", "users"],
      ["component:<Checkout />", "Checkout"],
      ["symbol:type", "type"],
      ["symbol:Cart::operator()", "Cart::operator()"],
      ["symbol:Cart::operator->", "Cart::operator->"],
      ["symbol:app/(shop)/page.tsx:Page", "app/(shop)/page.tsx:Page"],
      ["file:app/(shop)/page.tsx", "app/(shop)/page.tsx"],
      ["infra:redis:6379", "redis:6379"],
      ["domain:→", "→"],
    ]
  ) assert.equal(plainKey(parseScope(typed)), plain, typed);
});

Deno.test("a finding names both agents and advises by kind of scope", () => {
  const advice = (one, other) => compareIntents(plan("ana", one), plan("ben", other)).findings[0];
  const finding = advice("symbol:PaymentService=extend", "symbol:PaymentService=replace");
  assert.equal(
    finding.explanation,
    "ben will replace symbol:PaymentService, while ana will extend symbol:PaymentService.",
  );
  assert.match(finding.suggestion, /`PaymentProvider`.*heuristic/);
  assert.match(advice("symbol:send_file=add", "symbol:send_file=replace").suggestion, /a stable interface/);
  assert.match(advice("symbol:send_file=add", "symbol:send_file=remove").suggestion, /whether it stays/);
  assert.match(advice("schema:users=add", "schema:users=migrate").suggestion, /migration order/);
  assert.match(advice("api:x=remove", "api:x=replace").suggestion, /one design/);
  assert.match(advice("api:x=add", "api:x=add").suggestion, /coordinate/);
});

Deno.test("summaries alike are duplicate work, and less alike will do with the same operation on one scope", () => {
  const alike = (one, other, a, b) =>
    verdicts(plan("ana", a, one), plan("ben", b, other)).filter((v) => v.includes("C004"));
  assert.deepEqual(alike("Add rate limiting to the API", "add API rateLimiting"), ["FM-C004 MEDIUM 0.95"]);
  const [one, other] = ["Add rate limiting headers", "Add rate limiting middleware"];
  assert.deepEqual(alike(one, other), []);
  assert.deepEqual(alike(one, other, "api:x=add", "api:x=add"), ["FM-C004 MEDIUM 0.79"]);
  assert.deepEqual(alike(one, other, "api:x=add", "api:x=modify"), []);
  assert.deepEqual(alike("a to", "the of"), []);
  assert.deepEqual(alike("Добавить оплату картой", "добавить оплату картой"), ["FM-C004 MEDIUM 0.95"]);
});

Deno.test("an operation is guessed from the summary's verbs", () => {
  for (
    const [summary, operation] of Object.entries({
      "Replace PaymentService with Stripe": "replace",
      "Add PayPal and remove the old gateway": "remove",
      "Renaming the cart": "rename",
      "Remove the flaky test for PaymentService": "modify",
      "Add retries and drop the feature flag": "add",
      "Replace the loop in PaymentService": "modify",
      "Extend the parser": "extend",
      "Add a remove button to Cart": "add",
      "Add DELETE /users/:id": "add",
      "Implement bulk rename": "add",
      "Add PayPal, replacing Stripe": "replace",
      "refactor: remove the old gateway": "remove",
      "Speed up totals without removing the cache": "modify",
      "Don't rename Cart, only document it": "modify",
      "Fix drag and drop": "modify",
      "Fix crash when deleting a user": "modify",
      "Faster removal of items": "modify",
    })
  ) assert.equal(inferOperation(summary), operation, summary);
});

Deno.test("scopes are read at the first colon and the last equals sign, or refused with the cause", () => {
  assert.deepEqual(parseScope(" Symbol : A::b "), { kind: "symbol", key: "A::b" });
  assert.equal(formsOf(parseScope("symbol:App\\Report::render")).alias, "symbol:report::render");
  assert.throws(() => parseScope("PaymentService"), /no kind/);
  assert.throws(() => parseScope("class:Cart"), /kind is unknown/);
  assert.throws(() => parseDeclaration("symbol:=add"), /key is empty/);
  assert.throws(() => parseDeclaration("symbol:Cart=destroy"), /no operation/);
  assert.throws(() => parsePathPattern("{a,b}".repeat(200)), /alternatives/);
});

Deno.test("patterns overlap whenever a glob library matches one file with both, and only then for a plain file", async () => {
  const file = fc.array(fc.constantFrom("a", "b", "ab"), { minLength: 1, maxLength: 3 }).map((names) =>
    `${names.join("/")}.x`
  );
  const glob = fc.tuple(
    fc.array(fc.constantFrom("a", "ab", "*", "**", "?", "a*", "{a,b}"), { maxLength: 2 }),
    fc.constantFrom("*.x", "a*.x", "?.x", "*b.x", "*.y", "{a,b}.x"),
  ).map(([folders, name]) => [...folders, name].join("/"));
  await fc.assert(
    fc.property(file, glob, glob, (path, one, other) => {
      const overlap = (a, b) => pathOverlap(parsePathPattern(a), parsePathPattern(b));
      assert.equal(overlap(one, path), picomatch.isMatch(path, one) ? "certain" : null);
      if (picomatch.isMatch(path, one) && picomatch.isMatch(path, other)) assert.ok(overlap(one, other));
    }),
    { seed: 7, numRuns: 2000 },
  );
});
