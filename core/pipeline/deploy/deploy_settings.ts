import type { Config } from "../../config/config.ts";
import { FmgError } from "../../fmg_error.ts";

/** What the config says to run, and where to look afterwards. */
export interface DeploySettings {
  command: string[] | null;
  rollback_command: string[] | null;
  health_url: string | null;
}

/** The `deploy.*` settings. If one of `needed` waits for trust this refuses, rather than go on without it. */
export function deploySettings(config: Config, action: string, needed = "deploy."): DeploySettings {
  const waiting = config.untrusted.find(({ key }) => key.startsWith(needed));
  if (waiting) {
    throw new FmgError(
      "FORBIDDEN",
      `Cannot ${action}: ${waiting.key} at ${config.path}:${waiting.line} is new or has changed. ` +
        'Read it, and confirm it with "fmg trust".',
    );
  }
  return {
    command: config.get("deploy.command") ?? null,
    rollback_command: config.get("deploy.rollback_command") ?? null,
    health_url: config.get("deploy.health_url") ?? null,
  };
}
