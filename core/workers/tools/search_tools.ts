import picomatch from "picomatch";
import * as v from "valibot";
import { name, text, word } from "../../fields.ts";
import { gitExit, gitRecords, startGit } from "../../git/run_git.ts";
import { type Bench, modelTool } from "./model_tool.ts";

const MOST_PATHS = 500, MOST_FILES = 50, MOST_LINES_PER_FILE = 20, LONGEST_LINE = 300, MOST_SYMBOLS = 50;
const SEARCH_SECONDS = 30;

/** The user's own settings must not change what the model is shown. */
const GREP = ["-c", "core.quotePath=false", "grep", "--untracked", "--no-recurse-submodules", "-I", "-E", "--no-color"];

const where = { path: v.optional(v.string()), glob: v.optional(v.pipe(v.string(), v.maxLength(200))) };

const listFiles = modelTool({
  name: "list_files",
  needs: "read",
  description: "List the files that Git does not ignore: all, or those below `path` that match `glob`, such as *.ts.",
  input: where,
  call: ({ path }) => ({ kind: "read", paths: [path || "."] }),
  async run({ path, glob }, { root }) {
    const list = (...flags: string[]) => gitRecords(root, ["ls-files", "-z", ...flags, "--", path || "."]);
    const [known, deleted] = await Promise.all([list("--cached", "--others", "--exclude-standard"), list("--deleted")]);
    const paths = [...new Set(known).difference(new Set(deleted))].filter(matcher(glob)).sort();
    return listing(paths.slice(0, MOST_PATHS), paths.length - MOST_PATHS);
  },
});

const search = modelTool({
  name: "search",
  needs: "search",
  description:
    "Find the lines that match a POSIX extended regular expression, below `path` in files that match `glob`.",
  input: { pattern: text(1000), ...where, ignore_case: v.optional(v.boolean()) },
  call: ({ path }) => ({ kind: "read", paths: [path || "."] }),
  subject: ({ pattern, path }) => `${pattern} in ${path || "."}`,
  async run({ pattern, path, glob, ignore_case }, bench) {
    const wanted = [...ignore_case ? ["-i"] : [], "-e", pattern];
    const found = (await grep(bench, [...wanted, "-lz", "--", path || "."], "\0")).filter(matcher(glob));
    const files: string[] = [];
    for (const file of found.slice(0, MOST_FILES)) {
      if (!await bench.guard.judge({ kind: "read", paths: [`./${file}`] })) files.push(file);
    }
    if (files.length === 0) return listing([], found.length - MOST_FILES);
    const flags = ["-n", "--no-column", `--max-count=${MOST_LINES_PER_FILE}`];
    const lines = await grep(bench, [...wanted, ...flags, "--", ...files], "\n");
    return listing(lines.map((line) => line.slice(0, LONGEST_LINE).trimEnd()), found.length - MOST_FILES);
  },
});

const symbols = modelTool({
  name: "symbols",
  needs: "symbols",
  description: "Query the code's structure. find: the definitions of a name (Class.method). refs: its uses. " +
    "impact: its dependents and tests. outline: the definitions below a path.",
  input: { action: word(["find", "refs", "outline", "impact"]), query: name(4096) },
  call: () => ({ kind: "other", name: "symbols" }),
  subject: ({ action, query }) => `${action} ${query}`,
  async run({ action, query }, { root, guard: { repository } }) {
    const queries = await import("../../symbols/index/symbol_queries.ts");
    return JSON.stringify(await queries[action]({ repository, cwd: root, limit: MOST_SYMBOLS }, query, 3));
  },
});

/** The tools that look through many files. */
export const SEARCH_TOOLS = [listFiles, search, symbols];

/** A pattern with back-references can take hours, so Git is stopped when the job is, or after a while. */
async function grep({ root, signal }: Bench, args: string[], separator: string): Promise<string[]> {
  const limit = AbortSignal.any([AbortSignal.timeout(SEARCH_SECONDS * 1000), signal ?? []].flat());
  const git = startGit(root, [...GREP, ...args]), stop = () => git.kill(), chunks: Buffer[] = [];
  git.stdout.on("data", (chunk) => chunks.push(chunk));
  limit.addEventListener("abort", stop);
  try {
    await gitExit(git, [1]);
    return Buffer.concat(chunks).toString().split(separator).slice(0, -1);
  } catch (error) {
    throw limit.aborted ? new Error(`The search took over ${SEARCH_SECONDS} s. Simplify the pattern.`) : error;
  } finally {
    limit.removeEventListener("abort", stop);
  }
}

function matcher(glob: string | undefined): (path: string) => boolean {
  const matches = glob ? picomatch(glob, { dot: true, basename: !glob.includes("/") }) : () => true;
  return (path) => matches(path);
}

function listing(lines: string[], moreFiles: number): string {
  const note = moreFiles > 0 ? [`[${moreFiles} more files. Narrow it with path or glob.]`] : [];
  return [...lines, ...note].join("\n") || "Nothing was found.";
}
