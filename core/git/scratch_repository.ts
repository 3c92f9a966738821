import { join } from "node:path";
import { fs } from "../platform/fs.ts";
import { makeTemporaryFolder } from "../platform/temporary_folder.ts";
import type { Repository } from "./repository.ts";

/** For commands in the user's own repository: a partial clone must not fetch what it lacks. */
export const OFFLINE = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" };

const inUse = new Set<ScratchRepository>();
const removeAll = () => inUse.forEach((scratch) => scratch.remove());

/**
 * A temporary repository that borrows the user's objects and nothing else. Whatever Git writes lands here, and with no
 * settings or remotes it neither runs the user's merge drivers nor fetches.
 */
export class ScratchRepository {
  readonly #folder = makeTemporaryFolder("objects");
  readonly path = this.#folder.path;
  /** Points a Git command at this repository. Attributes such as `merge=union` still come from the user's checkout. */
  readonly env: Record<string, string>;

  constructor(repository: Repository) {
    if (!inUse.size) process.on("exit", removeAll);
    inUse.add(this);
    try {
      this.#layOut(repository);
    } catch (error) {
      this.remove();
      throw error;
    }
    this.env = {
      GIT_DIR: this.path,
      GIT_WORK_TREE: repository.root,
      GIT_CONFIG_GLOBAL: join(this.path, "no-settings"),
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_CONFIG_COUNT: "0",
      GIT_CONFIG_PARAMETERS: "",
      GIT_ATTR_NOSYSTEM: "1",
    };
  }

  /** Stores an object, given with its header, in Git's loose format. */
  writeObject(id: string, object: Uint8Array): void {
    const folder = join(this.path, "objects", id.slice(0, 2));
    const file = join(folder, id.slice(2));
    if (fs.existsSync(file)) return;
    if (!inUse.has(this)) throw new Error("The scratch repository is closed.");
    fs.mkdirSync(folder, { recursive: true });
    // A running Git may look for the same object, and must not find half of it.
    fs.writeFileSync(`${file}.tmp`, process.getBuiltinModule("node:zlib").deflateSync(object, { level: 0 }));
    fs.renameSync(`${file}.tmp`, file);
  }

  remove(): void {
    this.#folder.remove();
    inUse.delete(this);
    if (!inUse.size) process.off("exit", removeAll);
  }

  #layOut(repository: Repository): void {
    fs.mkdirSync(join(this.path, "objects/info"), { recursive: true });
    fs.mkdirSync(join(this.path, "refs"));
    fs.writeFileSync(join(this.path, "HEAD"), "ref: refs/heads/none\n");
    fs.writeFileSync(join(this.path, "objects/info/alternates"), quoteForGit(join(repository.commonDir, "objects")));
    fs.writeFileSync(
      join(this.path, "config"),
      "[core]\nrepositoryFormatVersion = 1\nattributesFile = /dev/null\nlooseCompression = 0\ncommitGraph = false\n" +
        `[extensions]\nobjectFormat = ${objectFormatOf(repository)}\n`,
    );
  }
}

/** The hash that names a repository's objects. */
export function objectFormatOf({ commonDir }: Repository): "sha1" | "sha256" {
  const settings = join(commonDir, "config");
  const isSha256 = fs.existsSync(settings) && /^\s*objectformat\s*=\s*sha256/im.test(fs.readFileSync(settings, "utf8"));
  return isSha256 ? "sha256" : "sha1";
}

/** One line that Git reads back as `path`, whatever bytes it holds. */
export function quoteForGit(path: string | Buffer): string {
  const octal = Array.from(Buffer.from(path), (byte) => `\\${byte.toString(8).padStart(3, "0")}`);
  return `"${octal.join("")}"\n`;
}
