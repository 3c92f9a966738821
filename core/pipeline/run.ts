import { commandLine } from "../command_line.ts";
import { requiredChecks } from "../coordination/check_registry.ts";
import type { Workspace } from "../coordination/workspace.ts";
import { JobFailed, type Worker, WORKER_VARIABLE } from "../workers/worker.ts";
import { InvalidArtifact } from "./artifacts/markdown.ts";
import type { Feature } from "./features.ts";
import { type Brief, outfit } from "./outfit.ts";
import { withContext } from "./prompts.ts";
import type { Survey } from "./survey.ts";

/** One runner's hold on one feature. */
export class Run {
  constructor(
    readonly workspace: Workspace,
    readonly feature: Feature,
    readonly worker: Worker,
    readonly jobs: number,
  ) {}

  say(text: string): void {
    this.workspace.progress?.(text);
  }

  /** Has the worker carry out a brief in a worktree, and gives its last word. */
  async assign(
    brief: Brief,
    worktree: string,
    task?: { id: string; agentId: string },
  ): Promise<string> {
    const { config, signal } = this.workspace, { hint } = brief;
    const { text } = await this.worker.run({
      ...outfit(config, brief),
      hint,
      worktree,
      signal,
      feature: this.feature.name,
      task: task?.id,
      agentId: task?.agentId,
      progress: (text) => this.say(`  ${task?.id ?? hint.job}: ${text}`),
    });
    return text;
  }

  /** Like {@link assign}, for a reply that `read` must accept. One that it does not goes back with the reason. */
  async obtain<Value>(what: string, brief: Brief, worktree: string, read: (reply: string) => Value): Promise<Value> {
    const repairs = this.workspace.config.get("pipeline.repairs");
    for (let repair = 0, { prompt } = brief;; repair++) {
      let reply: string | undefined;
      try {
        reply = await this.assign({ ...brief, prompt }, worktree);
        return read(reply);
      } catch (error) {
        if (!(error instanceof InvalidArtifact || error instanceof JobFailed)) throw error;
        const problem = (error instanceof InvalidArtifact ? error.withLine : error.message).replace(/\.$/, "");
        if (repair === repairs) {
          throw new JobFailed(
            `Cannot get a valid ${what} from ${this.worker.name} in ${repairs + 1} tries: ${problem}. ` +
              'Run "fmg resume" to try again, or choose a stronger model.',
          );
        }
        this.say(`  ${what} goes back for repair: ${problem}`);
        prompt = withContext(brief.prompt, {
          your_last_reply: reply,
          problem: `Your last reply could not be used: ${problem}. Reply again, in full and in the form asked for.`,
        });
      }
    }
  }
}

/** The workspace in which a feature's code is gated: with its own checks, which like a worker run a model's code. */
export function gatedBy(workspace: Workspace, { checks }: Survey): Workspace {
  return { ...workspace, ownChecks: checks, checkEnvironment: { [WORKER_VARIABLE]: "1" } };
}

/** All the checks of a feature, as a prompt lists them. */
export function describeChecks(workspace: Workspace, survey: Survey): string {
  const checks = requiredChecks(gatedBy(workspace, survey));
  return checks.map(({ name, command }) => `- ${name}: \`${commandLine(command)}\``).join("\n") || "None.";
}
