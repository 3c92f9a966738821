import type { Workspace } from "../../coordination/workspace.ts";
import { sha256 } from "../../platform/sha256.ts";
import { parseIr } from "../artifacts/documents.ts";
import { ARTIFACTS, type Authored } from "../artifacts/folder.ts";
import { InvalidArtifact, NO_CHANGES } from "../artifacts/markdown.ts";
import { withAssumptions } from "../artifacts/spec.ts";
import { formatTasks, reviseTasks } from "../artifacts/tasks.ts";
import { WORDING } from "../artifacts/wording.ts";
import { changeFeature, type Gate } from "../features.ts";
import { sourceOf, type Survey, takeIn } from "../survey.ts";
import { isAmendment } from "./briefs.ts";

const LONGEST_ARTIFACT = 200_000;

/** What a model's reply holds, without the thinking, the fence and the chat that models put around it. */
export function unwrap(reply: string, format: "json" | "markdown"): string {
  const text = reply.replace(/\r\n?/g, "\n").replace(/^\s*<think>[^]*?<\/think>/, "").trim();
  if (format === "json") {
    const json = /^```json\n([^]*?)\n```/m.exec(text)?.[1] ?? text;
    // The chat before it may have braces too, but seldom at the start of a line.
    const start = /^\{/m.exec(json)?.index ?? json.indexOf("{");
    return start < 0 ? json : json.slice(start, json.lastIndexOf("}") + 1 || undefined);
  }
  const first = /^(?:#|(`{3,})(?:markdown|md)?\n)/m.exec(text), fence = first?.[1];
  if (!first || !fence) return text.slice(first?.index);
  return text.slice(first.index + first[0].length, Math.max(text.lastIndexOf(fence), first.index + first[0].length))
    .trim();
}

/** The text that an author's reply gives an artifact. It throws {@link InvalidArtifact} if that could not be used. */
export function readSubmission(workspace: Workspace, survey: Survey, artifact: Authored, reply: string): string {
  if (reply.length > LONGEST_ARTIFACT || reply.includes("\0")) {
    throw new InvalidArtifact(`it must be text of at most ${LONGEST_ARTIFACT} characters`);
  }
  const { texts, spec } = survey, language = workspace.config.get("language");
  let text = `${unwrap(reply, ARTIFACTS[artifact].endsWith(".json") ? "json" : "markdown")}\n`;
  if (isAmendment(survey, artifact)) {
    if (artifact === "tasks") text = reviseTasks(texts.tasks!, text, spec!, language);
    else if (new RegExp(`^\\W*${NO_CHANGES}`, "i").test(text)) text = texts[artifact]!;
  } else if (artifact === "spec" && texts.ir && !texts.spec) {
    const { assumptions, questions } = parseIr(texts.ir), open = questions.filter(({ answer }) => !answer);
    text = withAssumptions(text, [...assumptions, ...open.map(({ assumption }) => assumption)], language);
  }
  takeIn(workspace, { ...survey, texts: { ...texts } }, artifact, text);
  return text;
}

/** Writes the one task of a quick feature, which needs no author, if that is the artifact. It says whether it was. */
export function storeQuickTasks(workspace: Workspace, survey: Survey, artifact: Authored): boolean {
  const { feature, texts, spec } = survey;
  if (artifact !== "tasks" || !feature.quick || texts.tasks !== undefined) return false;
  const language = workspace.config.get("language");
  const text = formatTasks([{
    id: "T001",
    title: spec!.title,
    role: "backend",
    size: "M",
    depends_on: [],
    scopes: [],
    criteria: spec!.criteria.map(({ id }) => id),
    instructions: WORDING[language].buildAll,
  }], language);
  storeArtifact(workspace, survey, artifact, text);
  return true;
}

/** Stores an artifact that was read with {@link readSubmission}, unless a person has written the file meanwhile. */
export function storeArtifact(workspace: Workspace, survey: Survey, artifact: Authored, text: string): void {
  const { folder, texts, feature } = survey;
  if ((folder.read(artifact) ?? undefined) !== texts[artifact]) return;
  if (text !== texts[artifact]) folder.write(artifact, text);
  changeFeature(workspace, feature, ({ sources, rejections }) => {
    const rejection = rejections[artifact as Gate];
    return {
      ...(artifact === "plan" || artifact === "tasks") &&
        { sources: { ...sources, [artifact]: sourceOf(survey, artifact) } },
      ...artifact === "tasks" && { planned_spec: texts.spec },
      ...rejection && { rejections: { ...rejections, [artifact]: { ...rejection, answered: true } } },
    };
  }, { type: "artifact.written", file: ARTIFACTS[artifact], sha256: sha256(text) });
}
