import { dirname } from "node:path";
import { record, transact, type Workspace } from "../coordination/workspace.ts";
import { FmgError } from "../fmg_error.ts";
import { readHead } from "../git/commits.ts";
import { landingBranch } from "../git/landing_branch.ts";
import { namePaths } from "../git/name_paths.ts";
import { type Repository, requireRepository } from "../git/repository.ts";
import { gitText } from "../git/run_git.ts";
import { uncommittedPaths } from "../git/uncommitted_paths.ts";
import { newId } from "../ledger/ids.ts";
import { fs } from "../platform/fs.ts";
import { withoutAccents } from "../without_accents.ts";
import { ArtifactFolder } from "./artifacts/folder.ts";
import { type Feature, features, openFeatures } from "./features.ts";

/** An idea, and how to take it up. */
export interface IdeaInput {
  idea: string;
  quick?: boolean;
  into?: string;
  /** The words to name it by, instead of the idea's first. */
  named?: string;
}

const SLUG_WORDS = 5, SLUG_LENGTH = 40;

/** The words that go first where an idea is too long for a name, in English and in Spanish. */
const FILLER = /^(an?|the|for|to|of|in|on|with|and|that|una?|el|la|los|las|de|del|para|con|en|y|que)$/;

/** Records a new feature. An open one with the same idea is that feature, so a command that is run again goes on. */
export async function createFeature(workspace: Workspace, input: IdeaInput, provider: string): Promise<Feature> {
  const repository = requireRepository(workspace.cwd, "run"), { config } = workspace;
  const idea = input.idea.replace(/\r\n?/g, "\n").trim(), quick = input.quick ?? false;
  if (repository.root === repository.gitDir) {
    throw new FmgError(
      "INVALID_INPUT",
      "Cannot run: a bare repository has no place for a spec. Run fmg in a worktree.",
    );
  }
  if (quick && !config.get("pipeline.allow_quick")) {
    throw new FmgError("FORBIDDEN", 'Cannot run with "--quick": pipeline.allow_quick is false here. Run without it.');
  }
  const target = await targetOf(repository, input.into ?? config.get("landing.branch"));
  const branches = await gitText(repository.root, ["for-each-ref", "--format=%(refname:lstrip=3)", "refs/heads/fmg/"]);
  const specs = dirname(new ArtifactFolder(workspace, { name: "any" }).path);
  return transact(workspace, (tx) => {
    const same = openFeatures(tx).find((open) => open.idea === idea && open.quick === quick && open.target === target);
    if (same) return same;
    const taken = [
      ...tx.db.column<string>("SELECT body ->> 'name' FROM features"),
      ...fs.existsSync(specs) ? fs.readdirSync(specs) : [],
      ...branches.split("\n"),
    ];
    const name = nameFor(input.named ?? idea, config.get("pipeline.numbering"), tx.now, taken);
    const feature = features.insert(tx.db, {
      id: newId("fea"),
      name,
      idea,
      quick,
      target,
      provider,
      created_at: tx.now,
      approvals: {},
      rejections: {},
      sources: {},
    });
    record(tx, "feature.created", feature.id, null, { name, idea, quick, target, provider });
    return feature;
  });
}

/** In a new repository, the branch that HEAD names has no commit until the first feature lands. */
async function targetOf(repository: Repository, named: string | undefined): Promise<string> {
  const { branch, commit } = await readHead(repository);
  if (branch && !commit && (named ?? branch) === branch) return branch;
  return (await landingBranch(repository, named)).name;
}

/** A name that is safe as a folder and as a branch, and that none of `taken` has. */
export function nameFor(idea: string, numbering: string, now: string, taken: string[]): string {
  const words = withoutAccents(idea).replaceAll("'", "").toLowerCase().match(/[a-z0-9]+/g) ?? ["feature"];
  const telling = words.length > SLUG_WORDS ? words.filter((word) => !FILLER.test(word)) : [];
  const slug = (telling.length > 0 ? telling : words).slice(0, SLUG_WORDS).join("-").slice(0, SLUG_LENGTH).replace(
    /-$/,
    "",
  );
  const numbers = taken.map((name) => Number(/^(?:\d{4}-\d\d-\d\d-)?(?!\d{4}-\d\d-)(\d{3,})-/.exec(name)?.[1] ?? 0));
  const number = String(Math.max(0, ...numbers) + 1).padStart(3, "0");
  const stem = [numbering !== "sequential" && now.slice(0, 10), numbering !== "date" && number, slug].filter(Boolean)
    .join("-");
  let name = stem;
  for (let count = 2; taken.includes(name); count++) name = `${stem}-${count}`;
  return name;
}

/** What a person may expect a new feature to build on, and it does not. */
export async function leftOut({ repository }: Workspace, { target }: Feature): Promise<string[]> {
  const [{ branch }, { tracked, untracked }] = await Promise.all([
    readHead(repository!),
    uncommittedPaths(repository!.root),
  ]);
  const paths = [...tracked, ...untracked].filter((path) => !path.startsWith(".sdd/"));
  return [
    branch && branch !== target &&
    `The feature starts from ${target}. To build on ${branch}, cancel it and add "--into ${branch}".`,
    paths.length > 0 && `The feature starts from what is committed, and so does not see ${namePaths(paths)}.`,
  ].filter((warning) => typeof warning === "string");
}
