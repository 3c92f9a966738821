import { PAYPAL, PAYPAL_ON_OLD_SERVICE, SHOP, STRIPE } from "./shop.ts";
import type { Stage } from "./stage.ts";

/** Plays "replace PaymentService" against "add PayPal to PaymentService", and gives the refs that were accepted. */
export function playConflictDemo(stage: Stage): { accepted_refs: string[] } {
  const fmg = (place: string, args: string[], expected?: number) => stage.run(place, ["fmg", ...args], expected);
  const intentIn = (output: string) => /int_[0-9a-f]+/.exec(output)![0];

  stage.narrate("A shop, one check that needs only Git, and a worktree for each of two agents.");
  stage.write("shop", SHOP);
  stage.quietly("shop", ["git", "init", "--quiet", "--initial-branch=main"]);
  stage.commit("shop", "Take card payments", {});
  fmg("shop", ["checks", "set", "whitespace", "--", "git", "show", "--check", "--format="]);
  for (const name of ["stripe", "paypal"]) {
    fmg("shop", ["worktree", "create", "--branch", name, "--path", `../${name}`]);
  }

  playUndeclared(stage);

  const begin = (name: string, summary: string, scope: string) =>
    intentIn(fmg(name, ["work", "begin", "--name", `${name}-agent`, "--summary", summary, "--scope", scope]));
  stage.narrate("Now from the start, and declared. One agent says that it will replace PaymentService.");
  const stripe = begin("stripe", "Replace PaymentService with Stripe", "symbol:PaymentService=replace");
  stage.narrate("The other means to extend it. No code exists yet, and Git would never see this clash.");
  const paypal = begin("paypal", "Add PayPal to PaymentService", "symbol:PaymentService=extend");

  stage.narrate("The first agent has been told too. Its check passes, but the gate holds its work back.");
  fmg("stripe", ["coordinate", "inbox", "stripe-agent"]);
  stage.commit("stripe", "Charge through Stripe", { ...STRIPE, "src/payment_service.ts": null });
  const finishStripe = ["work", "finish", stripe, "--agent", "stripe-agent"];
  fmg("stripe", finishStripe, 1);

  stage.narrate("The second agent changes its plan: it will go second, and build on the new interface.");
  const plan = ["--summary", "Add a PayPal provider", "--scope", "symbol:PayPalProvider=add", "--depends-on", stripe];
  fmg("paypal", ["intent", "amend", paypal, "--agent", "paypal-agent", ...plan]);
  fmg("stripe", finishStripe);

  stage.narrate("It builds on the accepted commit, and is accepted too.");
  stage.run("paypal", ["git", "merge", "--quiet", "stripe"]);
  stage.commit("paypal", "Add PayPal", PAYPAL);
  fmg("paypal", ["work", "finish", paypal, "--agent", "paypal-agent"]);

  stage.narrate("Both commits are pinned. They land together, after one run of the check on the merged code.");
  const refs = stage.run("shop", ["git", "for-each-ref", "--format=%(refname)", "refs/foremerge/accepted"]);
  fmg("shop", ["land"]);
  fmg("shop", ["events", "audit"]);
  return { accepted_refs: refs.trim().split("\n") };
}

/** The same story with nothing declared: the scan finds it in the uncommitted code. */
function playUndeclared(stage: Stage): void {
  stage.narrate("Neither agent says a word. One moves checkout to Stripe; the other adds PayPal to PaymentService.");
  stage.write("stripe", STRIPE);
  stage.write("paypal", PAYPAL_ON_OLD_SERVICE);
  stage.narrate("Git would merge both, and it would compile, but nothing would ever call PayPal.");
  stage.run("shop", ["fmg", "scan", "--check"], 1);
  for (const place of ["stripe", "paypal"]) stage.quietly(place, ["git", "stash", "--quiet", "--include-untracked"]);
}
