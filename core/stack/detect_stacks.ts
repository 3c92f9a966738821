import { dirname, join } from "node:path";
import { commandLine } from "../command_line.ts";
import { DISK } from "../guard/disk.ts";
import { DATABASES, ECOSYSTEMS } from "./ecosystems.ts";
import type { Root, Toolchain } from "./toolchain.ts";

/** One kind of project in a checkout. */
export interface Stack extends Omit<Toolchain, "checks"> {
  ecosystem: string;
  /** From the top of the checkout. */
  manifest: string;
  framework: string | null;
  database: string | null;
  checks: Record<string, string[]>;
}

/** Folders whose projects are not the product. */
const ASIDE =
  /^(\.|_|(docs?|examples?|samples?|demos?|bench(marks?)?|e2e|tests?|testdata|fixtures|fuzz|scripts|tools|templates?|vendor|third.party|node_modules|target|build|dist|website)$)/i;

/**
 * Reads the manifests of a checkout, and runs nothing. A project in two languages gives two stacks. Those in the folders
 * just below the top, such as `backend/`, count where the top has no tests of their kind.
 */
export function detectStacks(checkout: string): Stack[] {
  const top = stacksIn(checkout, ".");
  const isCovered = (inner: Stack) => top.some(({ ecosystem, checks }) => ecosystem === inner.ecosystem && checks.test);
  // A new worktree has neither an ignored folder nor another repository.
  const ignored = DISK.read(join(checkout, ".gitignore"))?.split("\n").map((line) =>
    line.trim().replace(/^\/|\/$/g, "")
  );
  const folders = DISK.list(checkout).sort().filter((name) =>
    !ASIDE.test(name) && !ignored?.includes(name) && !DISK.kind(join(checkout, name, ".git"))
  );
  return [...top, ...folders.flatMap((name) => stacksIn(checkout, name)).filter((stack) => !isCovered(stack))];
}

function stacksIn(checkout: string, folder: string): Stack[] {
  const root: Root = {
    find: (...names) => names.find((name) => DISK.kind(join(checkout, folder, name))),
    findShared: (name) => !!(root.find(name) ?? DISK.kind(join(checkout, name))),
    read: (name) => DISK.read(join(checkout, folder, name))?.replace(/^\uFEFF?[ \t]*(#|\/\/).*|^\uFEFF/gm, "") ?? "",
  };
  return ECOSYSTEMS.flatMap((ecosystem) => {
    const manifest = root.find(...ecosystem.manifests);
    if (!manifest) return [];
    const { checks, ...toolchain } = ecosystem.toolchain(root, manifest);
    const declared = ecosystem.dependencies?.(root) ??
      ecosystem.manifests.map((name) => root.read(name)).join("\n");
    const names = (dependency: string) => new RegExp(`(?<![\\w@-]|@types/)${dependency}(?![\\w-])`, "i").test(declared);
    return {
      ecosystem: ecosystem.name,
      manifest: join(folder, manifest),
      ...toolchain,
      framework: Object.entries(ecosystem.frameworks).find(([dependency]) => names(dependency))?.[1] ?? null,
      database: Object.entries(DATABASES).find(([, drivers]) => drivers.some(names))?.[0] ?? null,
      checks: Object.fromEntries(
        Object.entries(checks).flatMap(([name, command]) => command ? [[name, runIn(folder, command)]] : []),
      ),
    };
  });
}

/** Checks start at the top of a worktree. */
function runIn(folder: string, command: string[]): string[] {
  if (folder === ".") return command;
  const line = command[0] === "sh" ? command.at(-1) : commandLine(command);
  return ["sh", "-c", `${commandLine(["cd", folder.replace(/^-/, "./-")])} && ${line}`];
}

/** The stacks' checks by name. A name gets its folder added, as in "test-api", and if it is taken its ecosystem. */
export function proposeChecks(stacks: Stack[]): { name: string; command: string[] }[] {
  const proposed = new Map<string, string[]>();
  for (const { ecosystem, manifest, checks } of stacks) {
    const folder = dirname(manifest).toLowerCase().match(/[a-z\d]+/g) ?? [];
    for (const [kind, command] of Object.entries(checks)) {
      const name = [kind, ...folder].join("-").slice(0, 48);
      proposed.set(proposed.has(name) ? `${name}-${ecosystem}` : name, command);
    }
  }
  return [...proposed].map(([name, command]) => ({ name, command }));
}
