import { resolve } from "node:path";
import { Config } from "../config/config.ts";
import type { Repository } from "../git/repository.ts";
import { DISK, type Disk } from "./disk.ts";
import { isWithin } from "./paths.ts";

/** Where a call is made, by whom, and under which rules. Its folders have their links resolved. */
export interface Surroundings {
  cwd: string;
  repository: Repository | null;
  /** The folder that is the agent's to change: the checkout, or else the working folder. Never one that holds HOME. */
  project: string | undefined;
  home: string;
  tempFolders: string[];
  /** The variables that the agent's shell starts with. */
  environment: Record<string, string | undefined>;
  /** The kind of agent that calls, such as "reviewer". */
  role?: string;
  /** The team gives that role no edit tool, whatever the config lists. */
  roleOnlyReads?: boolean;
  /** Always usable. */
  config: Config;
  disk: Disk;
}

/** What a caller knows of a call's surroundings. The last two default to this process's own. */
export type Situation =
  & Pick<Surroundings, "cwd" | "repository" | "config" | "role">
  & Partial<Pick<Surroundings, "environment" | "disk">>;

/** The surroundings of a call made in `cwd`. If the config has an error, the default rules apply. */
export function surroundingsOf(situation: Situation): Surroundings {
  const { repository, role, environment = process.env, disk = DISK } = situation;
  const broken = situation.config.problems.some(({ level }) => level === "error");
  const config = broken ? new Config(situation.config.path) : situation.config;
  const cwd = disk.realPath(situation.cwd);
  const home = disk.realPath(resolve(environment.HOME || process.getBuiltinModule("node:os").homedir()));
  const tempFolders = [environment.TMPDIR, "/tmp", "/var/tmp", "/dev/shm", ...config.get("guard.scratch_folders")]
    .flatMap((folder) => folder ? [disk.realPath(resolve(folder.replace(/^~(?=\/)/, () => home)))] : []);
  const project = [repository?.root, cwd].find((folder) =>
    folder && !isWithin(home, folder) && !tempFolders.includes(folder)
  );
  return { cwd, repository, project, home, tempFolders, environment, role, config, disk };
}
