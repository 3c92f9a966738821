// A program that runs jobs at once, as the pipeline would, and prints how each ended. Its arguments: fmg's path, and
// the jobs as JSON. A line on standard input cancels them.
import { Session } from "../../core/operations/session.ts";
import { chooseWorker } from "../../core/workers/choose_worker.ts";
import { readSpend, readUsage } from "../../core/workers/spend.ts";

const [fmg, jobs] = process.argv.slice(2), cancel = new AbortController();
// Agent clients are given this as the program of their hook.
process.execPath = fmg;
process.stdin.on("data", () => cancel.abort(Object.assign(new Error("Cancelled."), { code: "CANCELLED" })));

const workspace = await new Session({ cwd: ".", caller: "operator" }).workspace(), worker = chooseWorker(workspace);
const outcomes = await Promise.all(
  JSON.parse(jobs).map(async ({ role, ...job }) => {
    const progress = [], tools = ["read", "search", "symbols", "edit", "shell"];
    try {
      const result = await (await worker).run({
        role: { name: "backend", prompt: "You write server code.", model: "sonnet", tools, ...role },
        ...{ prompt: "Go.", worktree: workspace.cwd, feature: "shop", task: "T001", ...job },
        ...{ signal: cancel.signal, progress: (line) => progress.push(line) },
      });
      return { ...result, progress };
    } catch ({ code, message }) {
      return { code, message, progress };
    }
  }),
);
const books = await worker.then(() => ({ spend: readSpend(workspace), calls: readUsage(workspace, 1000) }), () => ({}));
process.stdout.write(JSON.stringify({ outcomes, ...books }), () => process.exit(0));
