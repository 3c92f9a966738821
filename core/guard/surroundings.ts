import type { Config } from "../config/config.ts";
import type { Repository } from "../git/repository.ts";
import { DISK, type Disk } from "./disk.ts";

/** Where a call is made, by whom, and under which rules. Its folders have their links resolved. */
export interface Surroundings {
  cwd: string;
  repository: Repository | null;
  /** The kind of agent that calls, such as "reviewer". */
  role?: string;
  disk: Disk;
}

/** The surroundings of a call made in `cwd`. If the config has an error, the default rules apply. */
export function surroundingsOf(
  { cwd, repository, role }: { cwd: string; repository: Repository | null; config: Config; role?: string },
): Surroundings {
  return { cwd: DISK.realPath(cwd), repository, role, disk: DISK };
}
