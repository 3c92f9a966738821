// The tools for specs and features, on a generated spec of a small, a usual and the largest allowed size.
import { FMG } from "../harness.ts";
import { task } from "../pipeline/team.ts";
import { interfacesOf, timeFeatures } from "./interfaces.ts";
import { printTable, runProcess, timed } from "./measure.ts";

const ROUNDS = 9, SIZES = [5, 50, 500];
const THINGS = ["order", "invoice", "refund", "coupon", "parcel", "review", "basket"];
const ACTIONS = ["saved", "cancelled", "exported", "shared", "archived", "restored"];

const numbered = (count, make) =>
  Array.from({ length: count }, (_, index) => make(index + 1, `${index + 1}`.padStart(3, "0")));

/** A Spec Kit folder with that many scenarios, and the tasks for them: two for every five. */
function sources(criteria) {
  const scenarios = numbered(
    criteria,
    (n) =>
      `${n}. **Given** ${n} items in one ${THINGS[n % 7]}, **When** it is ${
        ACTIONS[n % 6]
      }, **Then** the reply lists ${n} lines\n`,
  );
  const covered = (n) =>
    numbered(criteria, (_, id) => `AC-${id}`).slice(Math.floor((n - 1) * 2.5), Math.floor(n * 2.5));
  return {
    spec: "# Feature Specification: Shop\n\nLets customers manage what they buy.\n\n" +
      `### User Story 1 - Manage (Priority: P1)\n\n**Acceptance Scenarios**:\n\n${scenarios.join("")}`,
    tasks: numbered(criteria * 0.4, (n, id) => task(`T${id}`, { criteria: covered(n).join(", ") })).join(""),
  };
}

function features(id) {
  const report = (report, command, route) => [command, ["spec_report", { report }], route];
  return {
    "Checklist": report("checklist", "spec checklist"),
    "Analysis": report("analyze", "spec analyze"),
    "Glossary": report("glossary", "glossary list"),
    "Defects": report("defects", "defects"),
    "Spend": report("spend", "spend", "GET /v1/spend"),
    "Snapshot": report("snapshot", "snapshot"),
    "The feature's state": ["status", ["status"], `GET /v1/features/${id}`],
    "Its next step": ["step next", ["next_step"]],
    "Export to OpenSpec": ["export --format openspec --force"],
  };
}

export async function run(sandbox) {
  sandbox.env.FORGE_LLM_PROVIDER = "stub";
  for (const size of SIZES) {
    const { spec, tasks } = sources(size), repo = sandbox.repo({ "specs/001-shop/spec.md": spec }, `repo${size}`);
    const terms = numbered(size, (n) => `- **Term${n}**: Part ${n} of an order. Avoid: word${n}\n`);
    repo.write({ ".sdd/glossary.md": `# Glossary\n\n${terms.join("")}` }).fmg("checks set test -- true");
    const importing = await timed(() => runProcess(repo, FMG, ["import", "specs/001-shop"]));
    const [{ feature: id }] = repo.fmg("status").features;
    repo.write({
      [`.sdd/specs/${id}/plan.md`]: "# Plan\n\nOne module for each thing.\n",
      [`.sdd/specs/${id}/tasks.md`]: tasks,
    });
    const rows = await timeFeatures(await interfacesOf(repo), features(id), ROUNDS);
    printTable([`${size} criteria, ms`, "CLI", "MCP", "HTTP", "CLI's peak MB"], [["Import, once", importing], ...rows]);
  }
}
