import { dirname, join } from "node:path";
import type { Workspace } from "../../coordination/workspace.ts";
import { FmgError } from "../../fmg_error.ts";
import { namePaths } from "../../git/name_paths.ts";
import { readChecks } from "../../pipeline/artifacts/checks.ts";
import { parsePlan } from "../../pipeline/artifacts/documents.ts";
import { SOURCE } from "../../pipeline/artifacts/folder.ts";
import { InvalidArtifact, label, readLines } from "../../pipeline/artifacts/markdown.ts";
import { locateCriteria, parseSpec, type Spec } from "../../pipeline/artifacts/spec.ts";
import { readConstitution } from "../../pipeline/constitution/constitution.ts";
import { createFeature } from "../../pipeline/create_feature.ts";
import { changeFeature, type Feature } from "../../pipeline/features.ts";
import { sourceOf, type Survey, surveyFeature, takeIn } from "../../pipeline/survey.ts";
import { refuseSymlink, replaceFile } from "../../platform/files.ts";
import { fs } from "../../platform/fs.ts";
import { sha256 } from "../../platform/sha256.ts";
import { attempt } from "../attempt.ts";
import { convertTasks } from "./convert_tasks.ts";
import { readForge } from "./read_forge.ts";
import { readOpenSpec } from "./read_openspec.ts";
import { readSpecKit } from "./read_speckit.ts";
import { type Converted, findSource, type Format, type Source } from "./source.ts";

/** What to import, and the branch that it is for. */
export interface ImportInput {
  path: string;
  format?: Format;
  into?: string;
}

/** The artifacts that an import writes. */
interface Imported {
  texts: { spec: string; discovery?: string; plan?: string; tasks?: string };
  spec: Spec;
  warnings: string[];
}

const READERS = { speckit: readSpecKit, openspec: readOpenSpec, forge: readForge };

/** The plan goes to every builder, so what is appended to it, or to the discovery, is kept within this. */
const LONGEST_APPENDED = 100_000, LONGEST_SPEC = 500_000;

/** OpenSpec asks for a design only where a change needs one. */
const NO_PLAN = "# Plan\n\nThe spec came with tasks, and with no design. The tasks are the plan.\n";

/** Makes a feature of another tool's spec. It waits for approval, whatever the source says of itself. */
export async function importSpec(workspace: Workspace, input: ImportInput) {
  const source = findSource(workspace.cwd, input.path), format = input.format ?? source.detect();
  const cannot = `Cannot import "${input.path}"`;
  if (!format) {
    throw new FmgError(
      "INVALID_INPUT",
      `${cannot}: it is in none of the formats of Spec Kit, OpenSpec and FORGE. To have a spec written from it, use "fmg run --from".`,
    );
  }
  const imported = attempt(() => assemble(READERS[format](source), source));
  if (imported instanceof InvalidArtifact) {
    throw new FmgError("INVALID_INPUT", `${cannot} as ${format}: ${imported.message}.`);
  }
  // An unusable constitution must stop the import before there is a feature.
  readConstitution(workspace.config);
  // The same source again is the same idea, and so the same feature.
  const idea = `${imported.spec.title}\n\nImported from ${format} (${
    sha256(JSON.stringify(imported.texts)).slice(0, 12)
  }).`;
  const feature = await createFeature(workspace, { idea, into: input.into, named: source.name }, "none");
  const survey = await surveyFeature(workspace, feature);
  const warnings = survey.folder.read("spec") === null
    ? [...imported.warnings, ...store(workspace, survey, source, imported.texts, format)]
    : [`It has been imported before, as ${feature.name}, which is left as it is.`];
  return { feature, format, warnings };
}

/** Takes the plan and the tasks if fmg can use them. Whatever it cannot is put where the architect will read it. */
function assemble(converted: Converted, source: Source): Imported {
  const texts: Imported["texts"] = { spec: completeSpec(converted.spec, source.name) }, spec = parseSpec(texts.spec);
  const warnings = [...converted.warnings], appendices = [...converted.contracts], background = [...converted.research];
  if (converted.plan !== undefined) {
    const plan = `${withoutFalseChecks(converted.plan).trim()}\n`, problem = attempt(() => parsePlan(plan));
    if (!(problem instanceof InvalidArtifact)) texts.plan = plan;
    else {
      warnings.push(`Its plan is not taken, since ${problem.message}. The architect will write one.`);
      background.push(source.find("plan.md") ?? source.find("design.md")!);
    }
  }
  if (converted.tasks !== undefined) {
    const tasks = texts.plan || converted.plan === undefined
      ? attempt(() => convertTasks(converted.tasks!, spec, converted.stories))
      : new InvalidArtifact("there is no plan for them");
    if (typeof tasks === "string") Object.assign(texts, { tasks, plan: texts.plan ?? NO_PLAN });
    else {
      const why = tasks.message.replace(/((?:, [^\s,]+){3}), .*/, "$1 and more");
      warnings.push(`Its tasks are not taken as they are: ${why}. The architect will draw on them.`);
      appendices.unshift(source.find("tareas.md") ?? source.find("tasks.md")!);
    }
  }
  function append(artifact: "plan" | "discovery", file: string): boolean {
    const longer = `${texts[artifact] ?? "# Discovery\n\nThese came with the imported spec.\n"}\n${
      quoted(file, source)
    }`;
    if (longer.length <= LONGEST_APPENDED) texts[artifact] = longer;
    return longer.length <= LONGEST_APPENDED;
  }
  const left = [...appendices.filter((file) => !(texts.plan && append("plan", file))), ...background]
    .filter((file) => !append("discovery", file));
  if (left.length > 0) warnings.push(`Too long for the prompts, and kept only in ${SOURCE}/: ${namePaths(left)}.`);
  if (source.links.length > 0) warnings.push(`Symbolic links were not followed: ${namePaths(source.links)}.`);
  return { texts, spec, warnings };
}

/** Gives a spec the title that fmg needs and other tools do not. */
function completeSpec(markdown: string, name: string): string {
  if (markdown.length > LONGEST_SPEC) throw new InvalidArtifact(`its spec is longer than ${LONGEST_SPEC} characters`);
  const text = withoutFalseChecks(markdown.trim()), lines = readLines(text);
  if (locateCriteria(lines).length === 0) {
    throw new InvalidArtifact(
      'it has no scenario, so nothing could be verified. Add one, or have a spec written with "fmg run --from"',
    );
  }
  return `${lines.find(({ kind }) => kind === "heading")?.depth === 1 ? "" : `# ${name}\n\n`}${text}\n`;
}

/** To other tools, "Checks" is a heading like any other. */
function withoutFalseChecks(markdown: string): string {
  const lines = readLines(markdown), written = markdown.split("\n");
  if (!(attempt(() => readChecks(lines)) instanceof InvalidArtifact)) return markdown;
  for (const { kind, text, number } of lines) {
    if (kind === "heading" && label(text) === "checks") written[number - 1] += " (imported)";
  }
  return written.join("\n");
}

/** A file under its name, fenced so that nothing in it reads as a check or a heading. */
function quoted(file: string, source: Source): string {
  const text = source.read(file)!,
    longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longest + 1);
  return `## From ${SOURCE}/${file}\n\n${fence}\n${text.trimEnd()}\n${fence}\n`;
}

/** Writes the artifacts, the spec last: an import that is cut short is done again by the next. */
function store(
  workspace: Workspace,
  survey: Survey,
  source: Source,
  texts: Imported["texts"],
  format: Format,
): string[] {
  const { folder, feature } = survey, copies = join(folder.path, SOURCE);
  takeIn(workspace, survey, "spec", texts.spec);
  const lack = texts.plan ? attempt(() => takeIn(workspace, survey, "plan", texts.plan!)) : undefined;
  refuseSymlink(copies);
  for (const file of source.files) {
    fs.mkdirSync(dirname(join(copies, file)), { recursive: true });
    replaceFile(join(copies, file), fs.readFileSync(join(source.folder, file)), 0o644);
  }
  for (const artifact of ["discovery", "plan", "tasks"] as const) {
    if (texts[artifact]) folder.write(artifact, texts[artifact]);
  }
  // With their sources on record, the plan and the tasks are revised when the spec is edited, or at once if they must be.
  const sources: Feature["sources"] = {
    ...texts.plan && { plan: lack ? "incomplete" : sourceOf(survey, "plan") },
    ...texts.tasks && { tasks: sourceOf(survey, "tasks") },
  };
  const event = { type: "feature.imported", format, from: source.folder, sha256: sha256(texts.spec) };
  changeFeature(workspace, feature, () => ({ sources, ...texts.plan && { planned_spec: texts.spec } }), event);
  folder.write("spec", texts.spec);
  return lack ? [`The architect will complete its plan, since ${lack.message.split(". ")[0]}.`] : [];
}
