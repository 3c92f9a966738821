import { ObjectReader } from "../../git/object_reader.ts";
import type { Repository } from "../../git/repository.ts";
import { gitRecords } from "../../git/run_git.ts";
import { ARTIFACTS, SPECS } from "../../pipeline/artifacts/folder.ts";
import { InvalidArtifact, readLines } from "../../pipeline/artifacts/markdown.ts";
import { parseSpec, type Spec } from "../../pipeline/artifacts/spec.ts";
import { readSections, type Section } from "../sections.ts";

/** A feature as Git holds it. Every clone has this, whichever ledger built it. */
export interface LandedSpec extends Spec {
  name: string;
  file: string;
  sections: Section[];
  /** The commit that was verified, and when. */
  commit: string;
  verified_at: string;
}

/** The verified features in a commit, oldest first, and a warning for each that cannot be read. */
export async function landedSpecs(
  { root }: Repository,
  commit: string,
): Promise<{ specs: LandedSpec[]; warnings: string[] }> {
  const listing = await gitRecords(root, ["ls-tree", "-rz", "--full-tree", commit, "--", SPECS]);
  const blobs = new Map(listing.map((entry) => [entry.slice(entry.indexOf("\t") + 1), entry.split(/\s/)[2]!]));
  const names = [...blobs.keys()].map((path) => path.split("/")).filter((parts) => parts[3] === ARTIFACTS.verification)
    .map((parts) => parts[2]!);
  const reader = new ObjectReader(root, {}), specs: LandedSpec[] = [], warnings: string[] = [];
  async function read(path: string): Promise<string> {
    const bytes = blobs.has(path) ? await reader.contents(blobs.get(path)!) : null;
    return bytes ? new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n") : "";
  }
  try {
    for (const name of names) {
      const file = `${SPECS}/${name}/${ARTIFACTS.spec}`;
      const [text, json] = await Promise.all([read(file), read(`${SPECS}/${name}/${ARTIFACTS.verification}`)]);
      try {
        const { verdict, commit, verified_at } = JSON.parse(json) ?? {};
        if (verdict !== "verified") continue;
        const sections = readSections(readLines(text));
        specs.push({ ...parseSpec(text), name, file, sections, commit: `${commit}`, verified_at: `${verified_at}` });
      } catch (error) {
        if (!(error instanceof InvalidArtifact || error instanceof SyntaxError)) throw error;
        warnings.push(`${SPECS}/${name} is left out: ${error.message}.`);
      }
    }
  } finally {
    await reader.close();
  }
  return { specs: specs.sort((one, other) => one.verified_at.localeCompare(other.verified_at)), warnings };
}
