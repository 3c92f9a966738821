import { basename, dirname, join, relative, resolve } from "node:path";
import { FmgError } from "../../fmg_error.ts";
import { namePaths } from "../../git/name_paths.ts";
import { fs } from "../../platform/fs.ts";
import { ProjectFile } from "../project_file.ts";

/** The formats that can be imported. */
export type Format = "speckit" | "openspec" | "forge";

/** What a source becomes. Its `plan` and `tasks` are offers, which are taken only if fmg can run them. */
export interface Converted {
  spec: string;
  plan?: string;
  tasks?: string;
  /** For each user story's number, the ids of its criteria. */
  stories?: Map<number, string[]>;
  /** The source's files for whoever writes or revises the plan, and those that builders need too. */
  research: string[];
  contracts: string[];
  warnings: string[];
}

/** Where each tool keeps its features, from the top of a project. */
const HOMES = [
  "specs",
  "openspec/changes",
  "openspec/specs",
  "changes",
  ".sdd/especificaciones",
  "especificaciones",
  ".",
];
const MOST_FILES = 500, MOST_BYTES = 20 << 20;

/** The files of one feature in another tool's form. */
export class Source {
  /** Its files, from its folder. */
  readonly files: string[] = [];
  /** Links are never followed: one could bring any file into a prompt. */
  readonly links: string[] = [];

  /** With `only`, it is that one file of the folder. */
  constructor(readonly folder: string, readonly only?: string) {
    if (only) this.files.push(only);
    else this.#list(folder, { bytes: 0 });
  }

  /** The name that its tool knows it by, without a number or a date. */
  get name(): string {
    const name = this.only && !/^spec\./i.test(this.only) ? this.only.replace(/\.\w+$/, "") : basename(this.folder);
    return name.replace(/^(\d+[-_])+(?=.)/, "");
  }

  /** The file that has this path in any letter case. */
  find(path: string): string | undefined {
    return path === "spec.md" && this.only || this.files.find((file) => file.toLowerCase() === path);
  }

  /** A file's text, with plain line ends. */
  read(path: string): string | undefined {
    const file = this.files.includes(path) ? path : this.find(path);
    return file && new ProjectFile(this.folder, file).read()!;
  }

  /** The format that its files show. */
  detect(): Format | undefined {
    const spec = this.read("spec.md") ?? "", has = (path: string) => this.find(path) !== undefined;
    if (has("proposal.md") || has(".openspec.yaml") || !has("spec.md")) return "openspec";
    if (/^ *#+ +(Feature Specification\b|User Scenarios\b)/im.test(spec)) return "speckit";
    if (/^ *### +Requirement:/im.test(spec)) return "openspec";
    if (has("tareas.md") || /\b(CA|AC|HU)-\d/i.test(spec)) return "forge";
    return /\bFR-\d|^[^a-z\n]{0,20}(given|dad[oa]s?)\b/im.test(spec) ? "speckit" : undefined;
  }

  #list(folder: string, total: { bytes: number }): void {
    for (const name of namesIn(folder)) {
      // Hidden files are a tool's state, or secrets, and no part of a spec.
      if (/^\.(?!openspec\.yaml$)|^node_modules$/.test(name)) continue;
      const path = join(folder, name), file = relative(this.folder, path), stat = fs.lstatSync(path);
      if (stat.isSymbolicLink()) this.links.push(file);
      if (stat.isDirectory()) this.#list(path, total);
      if (!stat.isFile()) continue;
      this.files.push(file);
      total.bytes += stat.size;
      if (this.files.length <= MOST_FILES && total.bytes <= MOST_BYTES) continue;
      throw new FmgError(
        "RESOURCE_LIMIT",
        `Cannot import "${this.folder}": it has over ${MOST_FILES} files or 20 MiB. Give the folder of one feature.`,
      );
    }
  }
}

/** Finds the one feature that a path means: its folder, one of its files, or a project that has no other. */
export function findSource(cwd: string, given: string): Source {
  const cannot = `Cannot import "${given}"`;
  if (!fs.existsSync(resolve(cwd, given))) {
    throw new FmgError("NOT_FOUND", `${cannot}: there is no such file or folder.`);
  }
  const path = fs.realpathSync(resolve(cwd, given));
  if (!fs.statSync(path).isDirectory()) {
    if (!/\.(md|markdown)$/i.test(path)) throw new FmgError("INVALID_INPUT", `${cannot}: it is not a Markdown file.`);
    const isPart = /^(spec|proposal|plan|design|tasks|tareas)\.md$/i.test(basename(path)) && isFeature(dirname(path));
    return isPart ? sourceIn(dirname(path)) : new Source(dirname(path), basename(path));
  }
  if (isFeature(path)) return sourceIn(path);
  const found = HOMES.flatMap((home) => namesIn(join(path, home)).map((name) => join(path, home, name))).filter(
    isFeature,
  );
  if (found.length === 1) return new Source(found[0]!);
  const why = found.length === 0
    ? "it holds no spec.md or proposal.md. Give the folder of one feature, such as specs/001-notes or openspec/changes/add-notes"
    : `it holds ${found.length} features. Give one of ${namePaths(found.map((folder) => relative(cwd, folder)))}`;
  throw new FmgError("INVALID_INPUT", `${cannot}: ${why}.`);
}

/**
 * A spec.md may lie among unrelated files, at the top of a project or in a folder of downloads, and those must not be
 * copied into the repository. Each tool's folders have a number for a name, or lie in its home, or hold more artifacts.
 */
function sourceIn(folder: string): Source {
  const names = namesIn(folder),
    isOwn = !names.includes(".git") &&
      (/^\d/.test(basename(folder)) || /^(specs|especificaciones)$/.test(basename(dirname(folder))) ||
        names.some((name) => /^(plan|proposal|tasks|tareas)\.md$/i.test(name)));
  return new Source(folder, isOwn ? undefined : names.find((name) => /^spec\.md$/i.test(name)));
}

function namesIn(folder: string): string[] {
  return fs.existsSync(folder) && fs.lstatSync(folder).isDirectory() ? fs.readdirSync(folder).sort() : [];
}

function isFeature(folder: string): boolean {
  return namesIn(folder).some((name) => /^(spec\.md|proposal\.md|\.openspec\.yaml)$/i.test(name));
}
