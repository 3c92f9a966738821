import { basename, join } from "node:path";
import { stringify } from "yaml";
import { formatScope } from "../../conflicts/scope.ts";
import { transact, type Workspace } from "../../coordination/workspace.ts";
import { requireRepository } from "../../git/repository.ts";
import { readTextFile, withFileLock } from "../../platform/files.ts";
import { sha256 } from "../../platform/sha256.ts";
import { changeDecision, type Decision, decisions, decisionsWhere, getDecision } from "../decisions.ts";
import { writeProjectFile } from "../../platform/project_files.ts";
import { withoutTokens } from "../without_tokens.ts";
import { wordsOf } from "../words.ts";
import { type AdrFile, adrNumber, knownAdrFiles, rememberAdrFile, stampOf } from "./adr_files.ts";
import { adrFolders, namedAdrFolder } from "./adr_folders.ts";
import { parseAdr } from "./parse_adr.ts";
import { readAdrFiles } from "./read_adr_files.ts";

const DEFAULT_FOLDER = "docs/decisions", SLUG_LENGTH = 60;

/** The files that an export made, and those in which it changed the status. */
export interface Export {
  folder: string;
  written: string[];
  updated: string[];
  warnings?: string[];
}

/** Gives an ADR file in this checkout to each decision that has none. In any other, only the status is ever changed. */
export async function exportDecisions(workspace: Workspace, ids?: string[]): Promise<Export> {
  const { root } = requireRepository(workspace.cwd, "export decisions");
  const warnings = await readAdrFiles(workspace, { thoroughly: true });
  // Two exports at once would give each decision two files.
  const report = withFileLock(join(workspace.stateFolder, "export.lock"), () => writeFiles(workspace, root, ids));
  return { ...report, ...warnings.length > 0 && { warnings } };
}

function writeFiles(workspace: Workspace, root: string, ids: string[] | undefined): Export {
  const { chosen, files } = transact(workspace, (tx) => ({
    chosen: ids?.map((id) => getDecision(tx, id)) ??
      decisionsWhere(tx.db, "body ->> 'status' != 'withdrawn' ORDER BY seq"),
    files: knownAdrFiles(tx.db),
  }));
  const folder = namedAdrFolder(workspace, root) ?? folderInUse(workspace, root, [...files.keys()]) ?? DEFAULT_FOLDER;
  const paths = new Map([...files.values()].map(({ decision_id, path }) => [decision_id, path]));
  let number = [...files.keys()].reduce((highest, path) => Math.max(highest, adrNumber(path) ?? 0), 0);
  for (const { id, title } of chosen) {
    if (!paths.has(id)) paths.set(id, `${folder}/${String(++number).padStart(4, "0")}-${slugOf(title)}.md`);
  }

  const report: Export = { folder, written: [], updated: [] }, done: AdrFile[] = [];
  try {
    for (const decision of new Map(chosen.map((decision) => [decision.id, decision])).values()) {
      const { id, status, superseded_by: successor } = decision, path = paths.get(id)!, known = files.get(path);
      if (known && (known.status === status || known.root !== root)) continue;
      const line = successor ? `superseded by ${basename(paths.get(successor) ?? successor)}` : status;
      const text = known ? withStatus(path, readTextFile(join(root, path)) ?? "", line) : formatAdr(decision, line);
      writeProjectFile(root, path, text);
      const stamp = stampOf(join(root, path));
      done.push({ path, root, stamp, digest: sha256(text), decision_id: id, status, problem: null });
      report[known ? "updated" : "written"].push(path);
    }
  } finally {
    transact(workspace, (tx) => {
      for (const file of done) {
        rememberAdrFile(tx.db, file);
        changeDecision(tx, decisions.get(tx.db, file.decision_id!), { file: file.path });
      }
    });
  }
  return report;
}

function folderInUse(workspace: Workspace, root: string, files: string[]): string | undefined {
  const folders = adrFolders(workspace, root);
  return folders.find((folder) => files.some((path) => path.startsWith(`${folder}/`))) ??
    folders.find((folder) => folder !== "decisions");
}

function slugOf(title: string): string {
  const joined = wordsOf(withoutTokens(title)).map(({ parts }) => parts.join("")).join("-");
  const words = joined.replaceAll("++", "pp").replaceAll("#", "sharp");
  const slug = words.length > SLUG_LENGTH ? words.slice(0, SLUG_LENGTH + 1).replace(/-[^-]*$/, "") : words;
  return slug.toWellFormed().replaceAll("\ufffd", "") || "decision";
}

/** A decision as Markdown, with MADR's front matter and Nygard's headings. */
export function formatAdr(decision: Decision, status: string): string {
  const { id, title, created_at, tags, scopes, context, rationale, alternatives, details } = decision;
  const fields = {
    id,
    status,
    date: created_at.slice(0, 10),
    ...tags.length > 0 && { tags },
    ...scopes.length > 0 && { scopes: scopes.map(formatScope) },
  };
  const options = alternatives.map((option) => `- ${oneLine(option)}`).join("\n");
  const sections = Object.entries({ "Context": context, "Decision": rationale, "Considered Options": options })
    .flatMap(([heading, text]) => text?.trim() ? `## ${heading}\n\n${asProse(text)}` : []);
  const blocks = [`---\n${stringify(fields, { lineWidth: 0 })}---`, `# ${oneLine(title)}`, ...sections, details ?? []];
  return `${withoutTokens(blocks.flat().join("\n\n")).replaceAll("\0", "")}\n`;
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** Keeps someone's text from opening a section, or hiding the sections after it. */
function asProse(text: string): string {
  const lines = text.trim().split(/\r\n?|\n/), isFence = (line: string) => /^\s*(```|~~~)/.test(line);
  const fencesClose = lines.filter(isFence).length % 2 === 0;
  let isCode = false;
  return lines.map((line) => {
    if (fencesClose && isFence(line)) isCode = !isCode;
    else if (!isCode) return line.replace(/^\s*(?=#|```|~~~|<!--|---|===)/, "\\");
    return line;
  }).join("\n");
}

/** An ADR's text with another status, in the place where it gave one. */
function withStatus(path: string, text: string, status: string): string {
  const { statusAt } = parseAdr(path, text), lines = text.split(/\r\n?|\n/);
  if (!statusAt) return `${text.trimEnd()}\n\n## Status\n\n${status}\n`;
  const label = lines[statusAt.line]!.slice(0, statusAt.column);
  return lines.with(statusAt.line, `${label}${label.endsWith(":") ? " " : ""}${status}`).join("\n");
}
