import { dirname, join } from "node:path";
import { mainCheckout } from "../../config/locations.ts";
import type { Workspace } from "../../coordination/workspace.ts";
import { requireRepository } from "../../git/repository.ts";
import { readTextFile, refuseSymlink, replaceFile } from "../../platform/files.ts";
import { fs } from "../../platform/fs.ts";
import type { Feature } from "../features.ts";

/** Each artifact's file. */
export const ARTIFACTS = {
  discovery: "discovery.md",
  ir: "ir.json",
  design: "product-design.json",
  spec: "spec.md",
  plan: "plan.md",
  tasks: "tasks.md",
  verification: "verification.json",
};

/** A key of {@link ARTIFACTS}. */
export type Artifact = keyof typeof ARTIFACTS;

/** The artifacts that a model writes. Each has the name of its stage. */
export type Authored = Exclude<Artifact, "verification">;

/** Where the features' folders are, from the top of a checkout. */
export const SPECS = ".sdd/specs";

/** In an imported feature's folder, the files that it was made from. */
export const SOURCE = "source";

/** A feature's artifacts. Like the config they lie in the main checkout, whichever worktree asks. */
export class ArtifactFolder {
  /** From the top of the checkout. */
  readonly relative: string;
  readonly path: string;

  constructor(workspace: Workspace, { name }: Pick<Feature, "name">) {
    this.relative = `${SPECS}/${name}`;
    this.path = join(mainCheckout(workspace.repository ?? requireRepository(workspace.cwd, "run")), this.relative);
  }

  pathOf(artifact: Artifact): string {
    return join(this.path, ARTIFACTS[artifact]);
  }

  /** An artifact's text with plain line ends, or null if there is none. */
  read(artifact: Artifact): string | null {
    this.#refuseLinks(artifact);
    return readTextFile(this.pathOf(artifact))?.replace(/\r\n?/g, "\n") ?? null;
  }

  write(artifact: Artifact, text: string): void {
    this.#refuseLinks(artifact);
    fs.mkdirSync(this.path, { recursive: true });
    replaceFile(this.pathOf(artifact), text, 0o644);
  }

  /** Through a link, a cloned repository could have any file sent to a provider, or overwritten. */
  #refuseLinks(artifact: Artifact): void {
    [dirname(dirname(this.path)), dirname(this.path), this.path, this.pathOf(artifact)].forEach(refuseSymlink);
  }
}
