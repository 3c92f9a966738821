import { taskId } from "../../pipeline/artifacts/task_id.ts";
import type { Job } from "../worker.ts";
import type { Hint, HintedCriterion } from "./hint.ts";

/** The tools that the stub calls in a job, in order, and its last word. */
export interface Script {
  calls: { tool: string; input: object }[];
  reply: string;
}

const NOTICE = "Written by fmg's stub, which is not a model and does not implement the idea.";

/** Runs every test beside it. It needs nothing but a shell's own commands. */
const CHECK = `# ${NOTICE}
cd "\${0%/*}" || exit 1
failed=0
expect() {
  while IFS= read -r line; do
    [ "$line" = "$3" ] && echo "ok $1" && return
  done <"$2"
  echo "not ok $1: $2 lacks its line"
  failed=1
}
for test in tests/*.sh; do . "./$test"; done
exit $failed
`;

/** What the stub does in a job. It depends on nothing but the job. */
export function scriptFor({ hint: given, feature, task }: Job): Script {
  const hint = given as Hint | undefined, folder = `fmg-stub/${feature}`;
  const say = (reply: string | object): Script => (
    { calls: [], reply: typeof reply === "string" ? reply : JSON.stringify(reply, null, 2) }
  );
  switch (hint?.job) {
    case "discovery":
      return {
        calls: [{ tool: "list_files", input: {} }],
        reply: `# Discovery\n\n${NOTICE}\n\n## Problem\n\n${quoted(hint.idea)}\n\n## Open questions\n\nNone.`,
      };
    case "ir":
      return say({
        confidence: 1,
        product: { name: feature, type: "other", value_proposition: hint.idea.slice(0, 1000) },
        features: { core: ["A record of each criterion, with a test"] },
        assumptions: [`Files under ${folder}/ stand in for the feature.`],
      });
    case "design":
      return say({
        user_flow: ["Run the check", "See each criterion pass"],
        mvp_scope: [`Records and tests under ${folder}/`],
        architecture: { database: null, rationale: NOTICE },
      });
    case "spec":
      return say(spec(hint, folder));
    case "plan":
      return say(
        hint.isRevision && hint.principles.length === 0 && !hint.lacksCheck ? "No changes" : plan(hint, folder),
      );
    case "tasks":
      return say(tasks(hint.uncovered, hint.taken, folder) || "No changes");
    case "task":
      return build(hint, task!, folder);
    case "review":
      return say({
        findings: [{ blocking: false, problem: "The stub cannot review code." }],
        principles: hint.principles.map((id) => ({ id, verdict: "not applicable", why: NOTICE })),
      });
    default:
      return say(NOTICE);
  }
}

/** The idea as a quotation, so that nothing in it reads as a heading, a criterion or a check. */
function quoted(idea: string): string {
  return idea.replaceAll("<!--", "<!-").replace(/^/gm, "> ");
}

function spec({ idea, quick, rejection }: Extract<Hint, { job: "spec" }>, folder: string): string {
  const title = idea.split("\n")[0]!.replace(/[#`<]|\b(?=(AC|CA)-\d)/gi, "").trim().slice(0, 100) || "Feature";
  const subjects = quick ? ["the idea"] : ["the idea", "its main path", "its error path"];
  return [
    `# Stub: ${title}`,
    NOTICE,
    `## Goal\n\n${quoted(idea)}`,
    rejection && `## Requested changes\n\n${quoted(rejection)}`,
    "## Acceptance criteria",
    subjects.map((subject, index) => `- AC-00${index + 1}: The project holds a record of ${subject}.`).join("\n"),
    `## Checks\n\n- stub: \`sh ${folder}/check.sh\``,
    `## Assumptions\n\n- Files under ${folder}/ stand in for the feature.`,
  ].filter(Boolean).join("\n\n");
}

function plan({ principles, lacksCheck }: Extract<Hint, { job: "plan" }>, folder: string): string {
  return [
    `# Plan\n\n${NOTICE}`,
    `## Approach\n\nEach task writes a record of its criteria under ${folder}/, and a test of it.`,
    lacksCheck && `## Checks\n\n- stub: \`sh ${folder}/check.sh\``,
    principles.length > 0 &&
    `## Constitution\n\n${principles.map((id) => `- ${id}: not applicable. ${NOTICE}`).join("\n")}`,
  ].filter(Boolean).join("\n\n");
}

/** One task for each criterion. The first goes first, and the rest can run at once. */
function tasks(uncovered: HintedCriterion[], taken: string[], folder: string): string {
  const last = Math.max(0, ...taken.map((id) => Number(id.slice(1))));
  return uncovered.map((criterion, index) => {
    const id = taskId(last + index + 1), first = taken[0] ?? "T001";
    return [
      `## ${id}: Record ${criterion.id}\n`,
      "- Role: backend",
      "- Size: S",
      `- Depends on: ${id === first ? "none" : first}`,
      `- Scopes: file:${folder}/${id}.txt=add, file:${folder}/tests/${id}.sh=add`,
      `- Criteria: ${criterion.id}\n`,
      "Write the record and its test.",
    ].join("\n");
  }).join("\n\n");
}

function build({ title, instructions, criteria }: Extract<Hint, { job: "task" }>, id: string, folder: string): Script {
  const lines = criteria.map((criterion) => `${criterion.id}: ${criterion.text}`);
  const tests = criteria.map((criterion, index) =>
    `expect ${criterion.id} ${id}.txt '${lines[index]!.replaceAll("'", `'\\''`)}'`
  );
  const write = (name: string, content: string) => ({
    tool: "write_file",
    input: { path: `${folder}/${name}`, content },
  });
  const text = (parts: string[]) => `${parts.filter(Boolean).join("\n").replace(/[ \t]+$/gm, "")}\n`;
  return {
    calls: [
      write(".gitattributes", "* text eol=lf\n"),
      write("check.sh", CHECK),
      write(`${id}.txt`, text([NOTICE, title, instructions, ...lines])),
      write(`tests/${id}.sh`, text([`# ${NOTICE}`, ...tests])),
      { tool: "shell", input: { command: `sh ${folder}/check.sh` } },
    ],
    reply: `The stub wrote ${folder}/${id}.txt and its test.`,
  };
}
