// A repository in which every screen has something to show. `say` may add to each text that an agent supplies.
import fs from "node:fs";
import { FMG } from "../harness.ts";
import { Worker } from "../work.ts";

const SERVICE = `import { Gateway } from "./gateway.ts";
import type { Order } from "./order.ts";

export class PaymentService {
  constructor(private gateway: Gateway) {}

  async charge(order: Order): Promise<string> {
    const receipt = await this.gateway.capture(order.total);
    return receipt.id;
  }

  async refund(id: string): Promise<void> {
    await this.gateway.release(id);
  }
}
`;

const FILES = {
  "src/payments.ts": SERVICE,
  "src/gateway.ts": "export class Gateway {}\n",
  "src/order.ts": "export interface Order {\n  total: number;\n}\n",
  "src/tax.ts":
    "const RATE = 0.21;\n\nexport function addTax(cents: number): number {\n  return Math.round(cents * (1 + RATE));\n}\n",
  "test.sh": `echo "ok 1 - totals"; echo "ok 2 - refunds"
if test -e broken || { test -e coupons.txt && test -e vouchers.txt; }; then echo "not ok 3 - discounts"; cat broken coupons.txt 2>&-; exit 1; fi
`,
};

/** Gives the repository, and the paths of the screens that show one thing. */
export function busyShop(sandbox, say = (text) => text) {
  sandbox.env.FORGE_LLM_PROVIDER = "stub";
  const repo = sandbox.repo(FILES, "shop");
  repo.fmg("checks set test -- sh test.sh");
  function agent(branch, model, summary, ...scopes) {
    const tree = repo.worktree(branch), flags = scopes.flatMap((scope) => ["--scope", scope]);
    const { agent, intent, conflicts } = tree.fmg(
      "work begin",
      "--name",
      say(branch),
      "--model",
      say(model),
      "--summary",
      say(summary),
      "--rationale",
      say("Customers ask for it."),
      ...flags,
    );
    return Object.assign(Object.setPrototypeOf(tree, Worker.prototype), {
      name: branch,
      agent: agent.id,
      intent: intent.id,
      met: conflicts,
    });
  }
  function finish(worker, files, ...flags) {
    worker.commit(files);
    return worker.json(`work finish ${worker.intent} --agent ${worker.agent}`, ...flags).data.changeset.id;
  }

  const landed = finish(
    agent("vouchers", "claude-sonnet", "Accept gift vouchers at checkout", "file:vouchers.txt=add"),
    { "vouchers.txt": "on" },
  );
  repo.fmg("land");
  const coupons = agent("coupons", "gpt-codex", "Stack coupons on sale prices", "file:coupons.txt=add");
  coupons.git("reset", "-q", "--hard", "main~1");
  finish(coupons, { "coupons.txt": say("expected 1800, got 1620") });
  repo.json("land");

  function feature(idea) {
    const started = repo.fmg("run", say(idea)), { path } = started.awaiting;
    fs.writeFileSync(path, fs.readFileSync(path, "utf8").replace(/^# .*/, `# ${say(idea)}`));
    return started;
  }
  const built = feature("Order history with CSV export").id;
  repo.fmg(`approve spec ${built}`);
  const { tasks } = repo.fmg(`resume ${built}`);
  const { id: waiting, awaiting } = feature("Wish lists that customers can share");
  repo.fmg(`approve spec ${waiting}`);
  const spec = fs.readFileSync(awaiting.path, "utf8").replace(
    /(- AC-002.*\n)/,
    `$1- AC-009: ${say("Given a shared list, when its owner revokes the link, then it answers 404.")}\n`,
  );
  fs.writeFileSync(
    awaiting.path,
    `${spec}\n## Limits\n\n| Thing | Most |\n| --- | --- |\n| Lists per customer | 20 |\n\n${
      say("Links are **unguessable**.")
    }\n`,
  );

  const stripe = agent(
    "stripe",
    "claude-opus",
    "Replace PaymentService with a Stripe provider",
    "symbol:PaymentService=replace",
    "config:PAYMENT_KEY=rename",
  );
  stripe.write({
    "src/payments.ts": SERVICE.replace("private gateway: Gateway", "private stripe: Stripe").replace(
      "gateway.capture(order.total)",
      "stripe.paymentIntents.create(order)",
    ).replace("gateway.release(id)", "stripe.refunds.create({ id })"),
  });
  const paypal = agent(
    "paypal",
    "gpt-codex",
    "Add PayPal as a second way to pay",
    "symbol:PaymentService=extend",
    `api:${say("/checkout")}=extend`,
  );
  paypal.write({
    "src/payments.ts": SERVICE.replace(
      "  async refund",
      `  async chargeWithPayPal(order: Order): Promise<string> {\n    // ${
        say("The gateway takes cents.")
      }\n    return (await this.gateway.capture(order.total, "paypal")).id;\n  }\n\n  async refund`,
    ),
  });
  const conflict = paypal.met[0].id;
  repo.fmg(
    `coordinate send --from ${paypal.agent} --to ${stripe.agent} --conflict ${conflict} --message`,
    say("Could we agree on a PaymentProvider interface first?"),
  );
  agent(
    "checkout",
    "gemini-pro",
    "One-page checkout with saved addresses",
    `api:${say("/checkout")}=modify`,
    "schema:addresses=add",
  );
  const search = agent(
    "search",
    "claude-sonnet",
    "Typo-tolerant product search",
    "schema:addresses=extend",
    "symbol:SearchIndex=add",
  );
  finish(search, { "broken": say("expected 3 results, got 0") });
  const [settled] = search.met;
  repo.fmg(
    `conflicts resolve ${settled.id} --resolution`,
    say("Checkout adds the table first"),
    "--rationale",
    say("Search only needs an index on it."),
  );

  finish(agent("vat", "claude-sonnet", "Rename addTax for regional rates", "file:src/tax.ts=modify"), {
    "src/tax.ts": FILES["src/tax.ts"].replace("addTax", "withTax"),
  });
  const invoices = agent("invoices", "claude-haiku", "Monthly PDF invoices", "file:src/invoice.ts=add");
  invoices.write({
    "src/invoice.ts":
      `import { addTax } from "./tax.ts";\n\nexport function total(lines: number[]): number {\n  return addTax(lines.reduce((sum, cents) => sum + cents, 0)); // ${
        say("gross")
      }\n}\n`,
  });
  finish(
    agent("emails", "gpt-codex", "Send order confirmations in the buyer's language", `domain:${say("emails")}=add`),
    { [say("emails").replaceAll("/", "") + ".txt"]: "on" },
  );
  agent("sitemap", "claude-haiku", "Generate a sitemap nightly", "infra:cron=extend").fallSilent();
  repo.fmg("decisions add", say("Store money as integer cents"), "--rationale", say("Floats lose pennies in sums."));

  for (const command of [say("npm test"), "git push --force origin main"]) {
    const event = {
      session_id: "one",
      cwd: paypal.path,
      hook_event_name: "PreToolUse",
      tool_name: "Bash",
      tool_input: { command },
    };
    paypal.exec(FMG, ["hook", "pre-tool", "--client", "claude"], { input: JSON.stringify(event) });
  }
  const change = {
    at: new Date().toISOString(),
    agent_id: paypal.agent,
    client: "claude",
    worktree: paypal.path,
    kind: "change",
    tool: "Edit",
    subject: say("src/payments.ts"),
    detail: "modify",
  };
  fs.appendFileSync(`${repo.path}/.git/fmg/activity/spool.jsonl`, `${JSON.stringify(change)}\n`);
  priceTheCalls(repo, say);
  return {
    repo,
    screens: {
      conflict: `/conflicts/${conflict}`,
      settled: `/conflicts/${settled.id}`,
      spec: `/pipeline/${waiting}`,
      built: `/pipeline/${built}`,
      changeset: `/changesets/${landed}`,
      task: `/changesets/${tasks[0].intent_id}`,
    },
  };
}

/** The stub is free and instant, so its calls are given prices, and days. */
function priceTheCalls(repo, say) {
  const text = (value) => `'${say(value).replaceAll("'", "''")}'`;
  repo.sql(`UPDATE model_calls SET cost = 0.02 + seq * 7 % 11 * 0.011, body = json_set(body,
    '$.at', strftime('%Y-%m-%dT%H:%M:%fZ', 'now', -(seq * 5 % 23) || ' days'), '$.cost_usd', 0.02 + seq * 7 % 11 * 0.011,
    '$.model', iif(seq % 3, ${text("claude-sonnet")}, ${text("claude-opus")}),
    '$.input_tokens', 9000 + seq * 3 % 7 * 4100, '$.cache_read_tokens', 7000, '$.output_tokens', 900 + seq * 130);
    INSERT INTO meta VALUES ('breaker:openai', json_object('provider', 'openai', 'failures', 1, 'retry_at', null, 'last_error', ${
    text("503: The server is overloaded")
  }))`);
}

/** The screens that are there whatever the repository holds. */
export const LISTS = {
  overview: "/",
  ...Object.fromEntries(["fleet", "conflicts", "pipeline", "landing", "spend"].map((name) => [name, `/${name}`])),
  ...Object.fromEntries(
    ["events", "mutations", "audit", "usage", "decisions"].map((name) => [name, `/history/${name}`]),
  ),
};
