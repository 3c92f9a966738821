import advice from "./prompts/advice.md" with { type: "text" };
import common from "./prompts/common.md" with { type: "text" };
import design from "./prompts/design.md" with { type: "text" };
import discovery from "./prompts/discovery.md" with { type: "text" };
import inSpanish from "./prompts/in_spanish.md" with { type: "text" };
import ir from "./prompts/ir.md" with { type: "text" };
import plan from "./prompts/plan.md" with { type: "text" };
import review from "./prompts/review.md" with { type: "text" };
import revisePlan from "./prompts/revise_plan.md" with { type: "text" };
import reviseTasks from "./prompts/revise_tasks.md" with { type: "text" };
import spec from "./prompts/spec.md" with { type: "text" };
import task from "./prompts/task.md" with { type: "text" };
import tasks from "./prompts/tasks.md" with { type: "text" };
import apiDesigner from "./prompts/roles/api-designer.md" with { type: "text" };
import architect from "./prompts/roles/architect.md" with { type: "text" };
import backend from "./prompts/roles/backend.md" with { type: "text" };
import critic from "./prompts/roles/critic.md" with { type: "text" };
import dataAdvisor from "./prompts/roles/data-advisor.md" with { type: "text" };
import docsWriter from "./prompts/roles/docs-writer.md" with { type: "text" };
import frontend from "./prompts/roles/frontend.md" with { type: "text" };
import ops from "./prompts/roles/ops.md" with { type: "text" };
import productDesigner from "./prompts/roles/product-designer.md" with { type: "text" };
import researcher from "./prompts/roles/researcher.md" with { type: "text" };
import reviewer from "./prompts/roles/reviewer.md" with { type: "text" };
import security from "./prompts/roles/security.md" with { type: "text" };
import stackDesigner from "./prompts/roles/stack-designer.md" with { type: "text" };
import tester from "./prompts/roles/tester.md" with { type: "text" };
import type { BuiltInRole } from "./roles.ts";

/** What every role is told. */
export const COMMON_PROMPT = common;

/** What every role is told where the language is Spanish. */
export const SPANISH_PROMPT = inSpanish;

/** Who each role is. */
export const ROLE_PROMPTS: Record<BuiltInRole, string> = {
  "architect": architect,
  "data-advisor": dataAdvisor,
  "api-designer": apiDesigner,
  "backend": backend,
  "frontend": frontend,
  "tester": tester,
  "reviewer": reviewer,
  "security": security,
  "critic": critic,
  "researcher": researcher,
  "product-designer": productDesigner,
  "stack-designer": stackDesigner,
  "ops": ops,
  "docs-writer": docsWriter,
};

/** What to do in each kind of job, and what to reply with. */
export const JOB_PROMPTS = { discovery, ir, design, spec, advice, plan, tasks, revisePlan, reviseTasks, task, review };

/** Instructions, followed by what they are about. Each part stands in a tag of its name; empty ones are left out. */
export function withContext(instructions: string, parts: Record<string, string | false | undefined>): string {
  const tagged = Object.entries(parts).flatMap(([name, text]) => text ? `<${name}>\n${text.trim()}\n</${name}>` : []);
  return [instructions.trim(), ...tagged].join("\n\n");
}
