import { basename, dirname, join, relative, resolve } from "node:path";
import { transact, type Workspace } from "../coordination/workspace.ts";
import { FmgError } from "../fmg_error.ts";
import { ARTIFACTS, SPECS } from "../pipeline/artifacts/folder.ts";
import { InvalidArtifact } from "../pipeline/artifacts/markdown.ts";
import { type Feature, findFeature, latestFeature, openFeatures } from "../pipeline/features.ts";
import { fs } from "../platform/fs.ts";
import { attempt } from "./attempt.ts";
import { ProjectFile } from "./project_file.ts";

/** A file's text, and its path from the top of the checkout if it lies there. */
export interface Document {
  file: string;
  text: string;
}

/** A feature's documents. Those that came with a clone, or were named by their path, have no record in the ledger. */
export interface SpecFiles {
  name: string;
  feature?: Feature;
  spec: Document;
  plan?: Document;
  tasks?: Document;
  /** It has a verification.json, and so has been built. */
  isVerified?: boolean;
}

/** Opens the feature, folder or Markdown file that is `given`; or else the only open feature, or the newest. */
export function openSpecFiles(workspace: Workspace, given: string | undefined, action: string): SpecFiles {
  const specs = ProjectFile.shared(workspace, SPECS), feature = chooseRecord(workspace, given, action);
  const name = feature?.name ?? chooseFolder(specs.path, given);
  const specFile = name ? new ProjectFile(specs.root, `${SPECS}/${name}/spec.md`) : fileAt(workspace, given, action);
  function read(fileName: string): Document | undefined {
    const file = new ProjectFile(specFile.root, join(dirname(specFile.relative), fileName)), text = file.read();
    const inCheckout = relative(specs.root, file.path);
    return text === null ? undefined : { file: inCheckout.startsWith("..") ? file.path : inCheckout, text };
  }
  const spec = read(basename(specFile.path));
  if (!spec) {
    const next = feature ? `Run "fmg resume ${name}"` : "Check the path";
    throw new FmgError("NOT_FOUND", `Cannot ${action}: there is no "${specFile.path}". ${next}.`);
  }
  if (basename(specFile.path) !== ARTIFACTS.spec) return { name: basename(specFile.path, ".md"), spec };
  const folder = dirname(specFile.path), isVerified = fs.existsSync(join(folder, ARTIFACTS.verification));
  return {
    name: basename(folder),
    feature,
    spec,
    plan: read(ARTIFACTS.plan),
    tasks: read(ARTIFACTS.tasks),
    isVerified,
  };
}

/** Parses a document for an `action` that cannot go on if it is invalid. */
export function requireValid<Parsed>(
  { file, text }: Document,
  parse: (text: string) => Parsed,
  action: string,
): Parsed {
  const result = attempt(() => parse(text));
  if (!(result instanceof InvalidArtifact)) return result;
  throw new FmgError("INVALID_INPUT", `Cannot ${action} ${result.inFile(file)}.`);
}

function chooseRecord(workspace: Workspace, given: string | undefined, action: string): Feature | undefined {
  return transact(workspace, (tx) => {
    if (given !== undefined) return findFeature(tx, given);
    const open = openFeatures(tx), names = open.map(({ name }) => name).join(", ");
    if (open.length <= 1) return open[0] ?? latestFeature(tx);
    throw new FmgError("INVALID_INPUT", `Cannot ${action}: say which feature you mean, of ${names}.`);
  });
}

function chooseFolder(specs: string, given: string | undefined): string | undefined {
  const names = fs.existsSync(specs) ? fs.readdirSync(specs).sort() : [];
  const withSpec = names.filter((name) => fs.existsSync(join(specs, name, ARTIFACTS.spec)));
  if (given === undefined) return withSpec.at(-1);
  const started = withSpec.filter((name) => name.startsWith(`${given}-`));
  return withSpec.find((name) => name === given) ?? (started.length === 1 ? started[0] : undefined);
}

function fileAt({ cwd }: Workspace, given: string | undefined, action: string): ProjectFile {
  if (given === undefined) {
    throw new FmgError("NOT_FOUND", `Cannot ${action}: there is no feature yet. Start one with: fmg run "IDEA"`);
  }
  const path = resolve(cwd, given), stat = fs.statSync(path, { throwIfNoEntry: false });
  if (stat?.isDirectory()) return new ProjectFile(path, ARTIFACTS.spec);
  if (stat && /\.(md|markdown)$/i.test(path)) return new ProjectFile(dirname(path), basename(path));
  throw new FmgError(
    "NOT_FOUND",
    `Cannot ${action}: "${given}" names neither one feature nor a Markdown file. "fmg status" lists the features.`,
  );
}
