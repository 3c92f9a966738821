import { transact, type Workspace } from "../coordination/workspace.ts";
import { type ErrorCode, FmgError } from "../fmg_error.ts";
import { selfCommand } from "../platform/self_command.ts";
import { childEnvironment, providerKeys, spawn } from "../platform/spawn.ts";
import { isTaken } from "../coordination/take_turn.ts";
import { requireOperator } from "./choose_feature.ts";
import { type Feature, getFeature, runnerLock } from "./features.ts";

/** A run that cannot start, as for want of a provider, says so well within this. */
const START_MS = 500;

/** Starts `fmg resume` as a process of its own, which outlives this one. If it fails at once, so does this. */
export async function resumeInBackground(workspace: Workspace, given: string): Promise<Feature> {
  requireOperator(workspace, "run the pipeline");
  const feature = transact(workspace, (tx) => getFeature(tx, given)), [program, ...args] = selfCommand();
  if (isTaken(workspace, runnerLock(feature)) && !feature.halt) return feature;
  const line = [...args, "--json", "--database", workspace.ledger.place.path, "resume", feature.id];
  const env = { ...childEnvironment(), ...providerKeys() };
  const child = spawn(program!, line, { cwd: workspace.cwd, env, detached: true });
  let output = "";
  child.stdout.on("data", (chunk) => output += chunk);
  child.stderr.resume();
  child.stdin.end();
  const hasEnded = await new Promise<boolean>((resolve, reject) => {
    child.on("error", reject).on("close", () => resolve(true));
    setTimeout(() => resolve(false), START_MS);
  });
  const { error }: { error?: { code: ErrorCode; message: string } } = hasEnded && output ? JSON.parse(output) : {};
  if (error) throw new FmgError(error.code, error.message.replace(`${error.code}: `, ""));
  return feature;
}
