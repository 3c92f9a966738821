import { agents } from "../../coordination/agents.ts";
import { type ChangeSet, changesets } from "../../coordination/changesets.ts";
import { transact, type Workspace } from "../../coordination/workspace.ts";
import { gitText } from "../../git/run_git.ts";
import type { Language } from "../../pipeline/artifacts/wording.ts";
import { statementsOn } from "../sections.ts";
import { CHANGE_KINDS, type ChangeKind, classify } from "./change_kind.ts";
import { type LandedSpec, landedSpecs } from "./landed_specs.ts";

/** One line of the release notes, and what it rests on. */
export interface Change {
  kind: ChangeKind;
  text: string;
  source: "feature" | "changeset" | "commit";
  id: string;
}

/** The commits of a release, oldest first. */
type History = Map<string, { parents: string[]; message: string }>;

const BREAKS = { en: { remove: "removes", rename: "renames" }, es: { remove: "elimina", rename: "renombra" } };

/** What `head` has and `since` lacks: features, other ChangeSets, and the commits that belong to neither. */
export async function landedChanges(workspace: Workspace, head: string, since: string | undefined) {
  const repository = workspace.repository!;
  const [history, now, before] = await Promise.all([
    readHistory(repository.root, head, since),
    landedSpecs(repository, head),
    since ? landedSpecs(repository, since) : undefined,
  ]);
  const released = new Set(before?.specs.map(({ name }) => name));
  const landed = transact(
    workspace,
    ({ db }) => changesets.select(db, "WHERE status = 'COMMITTED' AND body -> 'origin' ISNULL ORDER BY seq"),
  );
  const changes: Change[] = [], owners = new Map<string, ChangeKind>();
  function add(change: Change, commits: string[]): void {
    changes.push(change);
    for (const commit of commits) if (!owners.has(commit)) owners.set(commit, change.kind);
  }

  const { true: ofFeatures = [], false: others = [] } = Object.groupBy(landed, (each) => `${!!featureOf(each)}`);
  for (const spec of now.specs.filter(({ name }) => !released.has(name))) {
    const own = ofFeatures.filter((each) => featureOf(each) === spec.name);
    const commits = own.flatMap(({ accepted_commit, integration_commit }) => [accepted_commit!, integration_commit!]);
    add(featureChange(spec), own.length > 0 ? commits : taskCommits(history, spec));
  }
  const starts = new Map(transact(workspace, ({ db }) => agents.select(db, "")).map((it) => [it.id, it.git_head]));
  for (const changeset of others) {
    const commits = commitsOf(history, changeset, starts.get(changeset.agent_id) ?? changeset.base_ref);
    if (commits.length > 0) add(workChange(changeset, workspace.config.get("language")), commits);
  }
  const listed = new Set(changes.map(({ text }) => text));
  for (const [id, { parents, message }] of history) {
    const { kind = "changed", text } = classify(message), owner = owners.get(id);
    // A commit inside other work is listed only if it calls for a higher version than that work does.
    const outranks = kind === "breaking" || /^feat\b/i.test(message);
    const isHidden = parents.length === 0 ||
      owner && !(outranks && CHANGE_KINDS.indexOf(kind) < CHANGE_KINDS.indexOf(owner));
    if (parents.length > 1 && kind !== "breaking" || isHidden || !text || listed.has(text) && kind !== "breaking") {
      continue;
    }
    listed.add(text);
    changes.push({ kind, text, source: "commit", id: id.slice(0, 12) });
  }
  changes.sort((one, other) => CHANGE_KINDS.indexOf(one.kind) - CHANGE_KINDS.indexOf(other.kind));
  return { changes, warnings: now.warnings };
}

async function readHistory(root: string, head: string, since: string | undefined): Promise<History> {
  const format = ["--no-commit-header", "--encoding=UTF-8", "--reverse", "--topo-order", "--format=%H %P%n%B%x00"];
  const listing = await gitText(root, ["rev-list", ...format, head, ...since ? [`^${since}`] : [], "--"]);
  return new Map(
    listing.split("\0").slice(0, -1).map((entry) => {
      const [ids, ...message] = entry.trimStart().split("\n"), [id, ...parents] = ids!.trim().split(" ");
      return [id!, { parents, message: message.join("\n") }];
    }),
  );
}

function featureOf({ provenance }: ChangeSet): unknown {
  return provenance.intent.metadata.feature;
}

function featureChange({ name, title, sections }: LandedSpec): Change {
  const { kind, text } = classify(title), breaks = statementsOn(sections, "breaking")[0]?.text.replace(/\*\*/g, "");
  const marked = sections.some(({ body }) => body.some(({ text }) => /\*\*BREAKING\b/.test(text)));
  const change = { source: "feature" as const, id: name, text: breaks ? `${text}: ${breaks}` : text };
  return { ...change, kind: breaks || marked ? "breaking" : kind ?? "added" };
}

function workChange({ id, summary, provenance: { intent } }: ChangeSet, language: Language): Change {
  const { kind = classify(intent.summary).kind ?? "changed", text } = classify(summary);
  // Only the author knows what is public, and says so by declaring an API or a contract.
  const broken = intent.scopes.find(({ kind, operation, inferred }) =>
    (kind === "api" || kind === "contract") && (operation === "remove" || operation === "rename") && !inferred
  );
  if (!broken) return { kind, text, source: "changeset", id };
  const verb = BREAKS[language][broken.operation as "remove" | "rename"];
  return { kind: "breaking", text: `${text} (${verb} ${broken.key})`, source: "changeset", id };
}

/** The commits of the release that a ChangeSet brought. There are none if it was released before. */
function commitsOf(history: History, changeset: ChangeSet, start: string | null): string[] {
  const { accepted_commit, integration_commit, provenance: { git, integration } } = changeset;
  // Work that was merged by hand is recorded at whichever commit fmg first noticed it in.
  const isOwn = integration?.method !== "ancestor";
  const tip = accepted_commit ?? git.candidate,
    own = isOwn && history.has(integration_commit!) ? [integration_commit!] : [];
  if (!tip || !history.has(tip)) return own;
  // After a fast-forward, only where its agent began tells a ChangeSet's commits from those before them.
  const trail = [tip];
  for (let id = tip; id !== start && history.has(id);) trail.push(id = history.get(id)!.parents[0]!);
  return [...own, tip, ...trail.at(-1) === start ? trail.slice(0, -1) : []];
}

/** Without the ledger that built a feature, its commits are those of the queue that lead up to the verified one. */
function taskCommits(history: History, { commit, title }: LandedSpec): string[] {
  const found = [...history].filter(([, { message }]) =>
    message.trim() === `Add the spec and the evidence for: ${title}`
  )
    .map(([id]) => id);
  for (let id = commit; /^Fmg-ChangeSet: /m.test(history.get(id)?.message ?? ""); id = history.get(id)!.parents[0]!) {
    found.push(id);
  }
  return found;
}
