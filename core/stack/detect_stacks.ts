import { join } from "node:path";
import { DISK } from "../guard/disk.ts";
import { DATABASES, ECOSYSTEMS, type Root, type Toolchain } from "./ecosystems.ts";

/** One kind of project at the top of a checkout. */
export interface Stack extends Omit<Toolchain, "checks"> {
  ecosystem: string;
  manifest: string;
  framework: string | null;
  database: string | null;
  checks: Record<string, string[]>;
}

/** Reads the manifests at the top of a checkout. It runs nothing, and a project in two languages gives two stacks. */
export function detectStacks(folder: string): Stack[] {
  const root: Root = {
    find: (...names) => names.find((name) => DISK.kind(join(folder, name))),
    read: (name) => DISK.read(join(folder, name))?.replace(/^\uFEFF?[ \t]*(#|\/\/).*|^\uFEFF/gm, "") ?? "",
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
      manifest,
      ...toolchain,
      framework: Object.entries(ecosystem.frameworks).find(([dependency]) => names(dependency))?.[1] ?? null,
      database: Object.entries(DATABASES).find(([, drivers]) => drivers.some(names))?.[0] ?? null,
      checks: Object.fromEntries(Object.entries(checks).flatMap(([name, command]) => command ? [[name, command]] : [])),
    };
  });
}

/** The stacks' checks by name. A name that an earlier stack has taken gets the ecosystem added, as in "test-go". */
export function proposeChecks(stacks: Stack[]): { name: string; command: string[] }[] {
  const proposed = new Map<string, string[]>();
  for (const { ecosystem, checks } of stacks) {
    for (const [name, command] of Object.entries(checks)) {
      proposed.set(proposed.has(name) ? `${name}-${ecosystem}` : name, command);
    }
  }
  return [...proposed].map(([name, command]) => ({ name, command }));
}
