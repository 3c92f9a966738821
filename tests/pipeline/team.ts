// A scripted model for whole runs of the pipeline, and the steps that its scenarios share.
import assert from "node:assert/strict";
import { configure, PROVIDERS } from "../workers/rig.ts";
import { scriptedServer } from "../workers/scripted_server.ts";

/** Runs fmg with --json while this process goes on serving; gives the envelope and `exit`. */
export async function ask(repo, line, ...args) {
  const { code, stdout, stderr } = await repo.start(`--json ${line}`, ...args).done;
  assert.match(stdout, /^[^\n]+\n$/, `one line expected from "${line}": ${stdout}${stderr}`);
  return { ...JSON.parse(stdout), exit: code };
}

/** Like {@link ask}, where it must succeed at `stage`; gives `data`. */
export async function reach(stage, repo, line, ...args) {
  const reply = await ask(repo, line, ...args);
  assert.deepEqual(
    [reply.exit, reply.data?.stage],
    [0, stage],
    `${line}: ${JSON.stringify(reply.error ?? reply.data)}`,
  );
  return reply.data;
}

/** Starts a feature and approves its spec. */
export async function approved(repo, idea = "Notes", flags = "") {
  const { id } = await reach("spec", repo, `run ${flags}`, idea);
  return repo.fmg(`approve spec ${id}`);
}

/** A repository whose provider is the stub. */
export function stubbed(sandbox, files) {
  sandbox.env.FORGE_LLM_PROVIDER = "stub";
  return sandbox.repo(files);
}

/** The path of one of a feature's artifacts, from the top of the checkout. */
export function artifact({ id }, file) {
  return `.sdd/specs/${id}/${file}`;
}

/** Changes an artifact as a person would. */
export function edit(repo, feature, file, change) {
  const before = repo.read(artifact(feature, file)), after = change(before);
  assert.notEqual(after, before);
  repo.write({ [artifact(feature, file)]: after });
}

/** The payloads of the events of one type, oldest first. */
export function events(repo, type) {
  return repo.sql(`SELECT payload FROM events WHERE event_type = '${type}'`).map(({ payload }) => JSON.parse(payload));
}

/** An entry of tasks.md. */
export function task(id, { after = "none", scopes = `file:${id}.txt=add`, criteria = "none", size = "M" } = {}) {
  const fields = { "Role": "backend", "Size": size, "Depends on": after, "Scopes": scopes, "Criteria": criteria };
  return `## ${id}: Build ${id}\n\n${
    Object.entries(fields).map(([name, value]) => `- ${name}: ${value}\n`).join("")
  }\n`;
}

/** A step that writes files. */
export function writes(files) {
  return { calls: Object.entries(files).map(([path, content]) => ({ name: "write_file", input: { path, content } })) };
}

/** A project whose tests are shell scripts. Its check fails if any of them does. */
export const SHELL_PROJECT = {
  "run.sh": 'for test in tests/*.sh; do sh "$test" || exit 1; done\n',
  "tests/base.sh": "true\n",
};

/** The smallest feature of {@link SHELL_PROJECT}. */
export const SMALL_FEATURE = {
  "discovery.md": "# Discovery\n\nNothing stands in the way.",
  "ir.json": JSON.stringify({
    confidence: 0.9,
    product: { name: "Notes", type: "other", value_proposition: "Keeps notes" },
    features: { core: ["Notes"] },
  }),
  "product-design.json": JSON.stringify({
    user_flow: ["Add"],
    mvp_scope: ["Add"],
    architecture: { rationale: "Small" },
  }),
  "spec.md": "# Notes\n\n## Acceptance criteria\n\n- AC-001: There are notes.\n\n## Checks\n\n- test: `sh run.sh`",
  "advice": "Keep it small.",
  "plan.md": "# Plan\n\nAdd the notes.",
  "tasks.md": task("T001", { criteria: "AC-001" }),
  "T001": writes({ "T001.txt": "notes\n", "tests/notes.sh": "test -f T001.txt && echo ok AC-001\n" }),
  "review": '{"findings": []}',
};

/** Which job a request belongs to: an artifact's file, a task's id, "advice" or "review". */
function jobOf({ text }) {
  if (text.includes("# Build one task")) return /<task>\\n## (\w+):/.exec(text)[1];
  return /# Write ([\w.-]+)/.exec(text)?.[1] ?? (text.includes("# Advise the plan") ? "advice" : "review");
}

/**
 * Points a repository at a model that answers each job from `script`. An answer is a step of the scripted server, or a
 * list of them for one try after another, of which the last is repeated. After its tool calls a job ends.
 * `asked` holds each job's first requests.
 */
export async function team(repo, script, { provider = "anthropic", config } = {}) {
  const asked = {};
  const server = await scriptedServer(repo.sandbox, (request) => {
    if (request.results.length > 0) return "Done.";
    const job = jobOf(request), answers = [script[job] ?? "I have nothing to add."].flat();
    const answer = answers[Math.min((asked[job] ??= []).push(request), answers.length) - 1];
    return typeof answer === "function" ? answer(request) : answer;
  });
  const setUp = PROVIDERS[provider](server.url), settings = { ...setUp.config, ...config };
  Object.assign(repo.sandbox.env, setUp.env);
  if (Object.keys(settings).length > 0) configure(repo, settings).fmg("trust");
  return { asked, requests: server.requests };
}
