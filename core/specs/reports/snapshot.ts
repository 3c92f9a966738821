import { basename } from "node:path";
import { transact, type Workspace } from "../../coordination/workspace.ts";
import { FmgError } from "../../fmg_error.ts";
import { findCommit } from "../../git/commits.ts";
import { landingBranch } from "../../git/landing_branch.ts";
import { openFeatures } from "../../pipeline/features.ts";
import { readGlossary } from "../glossary/glossary.ts";
import { ProjectFile } from "../project_file.ts";
import { goalOf, statementsOn } from "../sections.ts";
import { uncommented } from "../words.ts";
import { landedSpecs } from "./landed_specs.ts";

const SNAPSHOT = ".sdd/SNAPSHOT.md";
const MARK = '<!-- Written by "fmg snapshot --write", which replaces any edit. -->';
const WORDS = {
  en: { title: "What the product does", none: "No feature has landed.", out: "Out of scope", terms: "Terms" },
  es: {
    title: "Qué hace el producto",
    none: "Aún no hay ninguna función.",
    out: "Fuera de alcance",
    terms: "Términos",
  },
};

/** What the product does, by the specs that are verified and on the landing branch. */
export async function takeSnapshot(workspace: Workspace, write = false) {
  const file = ProjectFile.shared(workspace, SNAPSHOT), repository = workspace.repository!, { config } = workspace;
  const branch = await findCommit(repository, "HEAD") && await landingBranch(repository, config.get("landing.branch"));
  const { specs, warnings } = branch ? await landedSpecs(repository, branch.commit) : { specs: [], warnings: [] };
  const features = specs.map(({ name, title, file, verified_at, sections, criteria }) => ({
    feature: name,
    title,
    file,
    verified_at,
    goal: goalOf(sections),
    criteria: criteria.map(({ id, text }) => ({ id, text })),
    out_of_scope: statementsOn(sections, "exclusions").filter(({ depth }) => depth === 0).map(({ text }) => text),
  }));
  const terms = readGlossary(workspace).map(({ term, definition }) => ({ term, definition }));
  const open = transact(workspace, openFeatures).map(({ name }) => name).filter((name) =>
    !specs.some((it) => it.name === name)
  );
  if (write) {
    if (file.read()?.includes(MARK) === false) {
      throw new FmgError(
        "ALREADY_EXISTS",
        `Cannot write ${file.path}: fmg did not write the one that is there. Move it away.`,
      );
    }
    const words = WORDS[config.get("language")],
      list = (items: string[]) => items.map((it) => `- ${uncommented(it)}`).join("\n");
    const blocks = [
      `# ${words.title}`,
      MARK,
      features.length === 0 && words.none,
      ...features.flatMap(({ feature, title, goal, criteria, out_of_scope }) => [
        `## ${title}`,
        `[${feature}](specs/${encodeURIComponent(feature)}/spec.md)`,
        goal,
        list(criteria.map(({ id, text }) => `${id}: ${text}`)),
        ...out_of_scope.length > 0 ? [`${words.out}:`, list(out_of_scope)] : [],
      ]),
      ...terms.length > 0 ? [`## ${words.terms}`, list(terms.map((it) => `**${it.term}**: ${it.definition}`))] : [],
    ];
    file.write(`${blocks.filter(Boolean).join("\n\n")}\n`);
  }
  return {
    product: basename(file.root),
    branch: branch ? branch.name : null,
    features,
    in_progress: open,
    terms,
    written: write ? file.path : null,
    ...warnings.length > 0 && { warnings },
  };
}
