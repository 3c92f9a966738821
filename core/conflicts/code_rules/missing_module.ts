import type { UseCheck } from "./code_rule.ts";
import { breakAt, resolve, termOf } from "./sites.ts";

/** One side removes or moves a file or package, and the other adds an import of it. */
export const missingModule: UseCheck = (use) => {
  const { own, merged, other } = use;
  if (own.reference.use !== "name") return undefined;
  const { value: module, symbols: [binding] } = resolve(own);
  // A name bound by an import is reported at that import, or as a dropped one.
  if (module.kind !== "module" || binding?.file === own.file) return undefined;
  const now = resolve(merged);
  const isNowExternal = now.value.kind === "external" && now.symbols.length === 0;
  if (now.status !== "missing" && !isNowExternal) return undefined;

  const removed = other.side.changes.find(({ path, after }) => !after && `${path}/`.startsWith(`${module.name}/`));
  const cause = removed ??
    other.side.changes.find(({ path }) => own.file.language.manifests?.test(path.replace(/.*\//, "")));
  const moved = removed && other.newPathOf(removed.path);
  if (!removed && termOf(own).op !== "module") return undefined;
  // The other side may have turned the module into an installed package.
  if (!cause || (isNowExternal && !moved && other.changesManifest)) return undefined;
  if (now.value.kind === "external" && now.value.inProject) return undefined;
  const name = own.reference.name;
  return breakAt(use, {
    scope: { kind: "file", key: module.name },
    change: {
      side: other,
      project: moved || !removed ? other.project : other.baseProject,
      path: moved ?? cause.path,
      line: 1,
    },
    did: moved ? `moves ${cause.path} to ${moved}` : removed ? `removes ${module.name}` : `changes ${cause.path}`,
    uses: `adds an import of \`${name}\``,
    fix: moved ? `import from ${moved} instead` : `stop importing \`${name}\`, or ask ${other.name} to keep it`,
    newName: moved,
    // A manifest can point at built files, which are not in view.
    proved: !!removed,
  });
};
