import type { Workspace } from "../../coordination/workspace.ts";
import { FmgError } from "../../fmg_error.ts";
import { requireCommit } from "../../git/commits.ts";
import { landingBranch } from "../../git/landing_branch.ts";
import { requireRepository } from "../../git/repository.ts";
import { gitText } from "../../git/run_git.ts";
import { readLines } from "../../pipeline/artifacts/markdown.ts";
import { ProjectFile } from "../project_file.ts";
import { uncommented } from "../words.ts";
import { type Change, landedChanges } from "./landed_changes.ts";

/** Which release to describe, and whether to write it into the changelog. */
export interface ReleaseInput {
  version?: string;
  since?: string;
  write?: boolean;
}

const CHANGELOG = "CHANGELOG.md";
const RELEASED = /^v?(\d+)\.(\d+)\.(\d+)$/i, ANY_VERSION = /^v?\d+\.\d+\.\d+(-[\da-z.-]+)?(\+[\da-z.-]+)?$/i;
const TITLES = { en: "# Changelog", es: "# Registro de cambios" };
const HEADINGS = {
  en: { breaking: "Breaking changes", added: "Added", changed: "Changed", fixed: "Fixed" },
  es: { breaking: "Cambios incompatibles", added: "Añadido", changed: "Cambiado", fixed: "Corregido" },
};

/** Proposes the next version and its notes, from what has landed since the last version's tag. It never tags. */
export async function proposeRelease(workspace: Workspace, input: ReleaseInput) {
  const repository = requireRepository(workspace.cwd, "propose a release"), { config } = workspace;
  if (input.version !== undefined && !ANY_VERSION.test(input.version)) {
    throw new FmgError("INVALID_INPUT", `Cannot release "${input.version}": write a version such as 1.4.0.`);
  }
  const branch = await landingBranch(repository, config.get("landing.branch"));
  const tags = await gitText(repository.root, [
    "for-each-ref",
    "--merged",
    branch.commit,
    "--format=%(refname:lstrip=2)",
    "refs/tags",
  ]);
  const latest = tags.split("\n").filter((tag) => RELEASED.test(tag)).sort(byVersion).at(-1);
  const since = input.since ?? latest;
  const start = since && await requireCommit(repository, input.since ?? `refs/tags/${latest}`);
  const { changes, warnings } = await landedChanges(workspace, branch.commit, start);
  const told = changes.filter(({ kind }) => kind !== "internal"), { bump, next } = nextVersion(latest, told);
  const version = input.version?.replace(/^v/i, "") ?? next;
  const isTooLow = (given: string) => next ? byVersion(given, next) < 0 : byVersion(given, latest!) <= 0;
  if (latest && version && RELEASED.test(version) && isTooLow(version)) {
    warnings.push(`${version} is less than these changes call for after ${latest}${next ? `, which is ${next}` : ""}.`);
  }
  if (await gitText(repository.root, ["rev-parse", "--is-shallow-repository"]) === "true" && !since) {
    warnings.push('This clone is shallow, and may lack the last tag. Run "git fetch --unshallow --tags".');
  }
  const language = config.get("language"), notes = version ? notesFor(version, told, HEADINGS[language]) : [];
  if (input.write && !version) {
    throw new FmgError(
      "INVALID_INPUT",
      `Cannot write ${CHANGELOG}: there is nothing to release. To do so anyway, name the version.`,
    );
  }
  return {
    branch: branch.name,
    commit: branch.commit,
    since: since ?? null,
    bump,
    version,
    tag: version && (latest === undefined || /^v/i.test(latest) ? "v" : "") + version,
    changes,
    notes,
    written: input.write
      ? writeNotes(ProjectFile.shared(workspace, CHANGELOG), version!, notes, TITLES[language])
      : null,
    ...warnings.length > 0 && { warnings },
  };
}

function partsOf(version: string): [number, number, number] {
  return RELEASED.exec(version)!.slice(1).map(Number) as [number, number, number];
}

function byVersion(one: string, other: string): number {
  return partsOf(one).map((part, index) => part - partsOf(other)[index]!).find(Boolean) ?? 0;
}

/** Before 1.0.0 a breaking change raises the minor version: to call a product stable is its owner's decision. */
function nextVersion(latest: string | undefined, changes: Change[]) {
  if (changes.length === 0) return { bump: "none", next: null };
  const [major, minor, patch] = partsOf(latest ?? "0.0.0"), { kind } = changes[0]!;
  if (kind === "breaking" && major > 0) return { bump: "major", next: `${major + 1}.0.0` };
  if (kind === "breaking" || kind === "added" || !latest) return { bump: "minor", next: `${major}.${minor + 1}.0` };
  return { bump: "patch", next: `${major}.${minor}.${patch + 1}` };
}

function notesFor(version: string, changes: Change[], headings: Record<string, string>): string[] {
  const sections = Object.entries(headings).flatMap(([kind, heading]) => {
    const items = changes.filter((change) => change.kind === kind).map(({ text }) => `- ${uncommented(text)}`);
    return items.length > 0 ? ["", `### ${heading}`, "", ...items] : [];
  });
  return [`## ${version} - ${new Date().toISOString().slice(0, 10)}`, ...sections];
}

/** Puts the notes above the newest release, and so below any section for unreleased work. */
function writeNotes(file: ProjectFile, version: string, notes: string[], title: string): string {
  const before = file.read()?.trimEnd() || title, lines = readLines(before), written = before.split("\n");
  const versionOf = (text: string) => /\d+\.\d+\.\d+(-[\da-z.-]+)?/i.exec(text)?.[0];
  const releases = lines.filter(({ kind, text }) => kind === "heading" && versionOf(text));
  const same = releases.find(({ text }) => versionOf(text) === versionOf(version));
  if (same) {
    throw new FmgError(
      "ALREADY_EXISTS",
      `Cannot write ${version} into ${file.path}: line ${same.number} has it already. Remove that section, or name another version.`,
    );
  }
  const [newest] = releases, depth = "#".repeat(newest?.depth ?? 2), [heading, ...rest] = notes;
  const block = [heading!.replace(version, newest?.text.startsWith("[") ? `[${version}]` : version), ...rest]
    .map((line) => line.replace(/^##/, depth));
  written.splice(newest ? newest.number - 1 : written.length, 0, ...newest ? [...block, ""] : ["", ...block]);
  file.write(`${written.join("\n")}\n`);
  return file.path;
}
