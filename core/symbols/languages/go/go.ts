import { TOP_LEVEL } from "../../facts.ts";
import { type Language, type Library, type SourceFile, words } from "../../language.ts";
import { folderOf } from "../../paths.ts";
import { factsOf } from "../shared/handlers.ts";
import { DECLARATIONS } from "./declarations.ts";
import { EXPRESSIONS } from "./expressions.ts";
import { findModule, packageFiles, packageOf } from "./packages.ts";
import { STATEMENTS } from "./statements.ts";
import { TYPES } from "./types.ts";

const HANDLERS = { ...TYPES, ...EXPRESSIONS, ...STATEMENTS, ...DECLARATIONS };
const NUMBERS = [...words("int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 float32 float64 number")];
const PLAIN = [...NUMBERS, "string", "bool", "nothing"];
const PLATFORM_SUFFIX = /_(linux|darwin|windows|unix|js|wasm|wasip1|plan9|solaris|aix|\w*bsd|amd64|arm\w*|386)[._]/;

/** `number` is an untyped constant. */
const LIBRARY: Library = {
  source: `package builtin
    ${PLAIN.map((name) => `type ${name} struct{}`).join("\n")}
    type Mutex struct{}
    type RWMutex = Mutex
    type byte = uint8
    type rune = int32
    type error interface { Error() string }
    type slice[T any] struct { __element, __index T }
    type table[K, V any] struct { __key K; __element, __index V }
    type channel[T any] struct { __key, __result T }
  `,
  globals: words(`${PLAIN.slice(0, -1).filter((name) => name !== "number").join(" ")} byte rune error any comparable
    uintptr append cap clear close copy delete len make max min new panic print println recover`),
  universalMembers: new Set(),
  allMembers: {
    ...Object.fromEntries([...PLAIN, "error", "slice", "table", "channel"].map((name) => [name, new Set()])),
    Mutex: words("Lock Unlock TryLock RLock RUnlock TryRLock RLocker"),
  },
  checksItems: true,
  families: {
    ...Object.fromEntries(NUMBERS.map((name) => [name, "number"])),
    string: "text",
    bool: "boolean",
    slice: "list",
    table: "map",
    nothing: "nothing",
  },
  converts: (actual, expected) => actual === expected || actual === "number" || expected === "number",
};

/** Go. A package is a folder, and a type has an interface if it has its methods. */
export const go: Language = {
  name: "go",
  grammars: { ".go": "go" },
  manifests: /^go\.(mod|work)$/,
  library: LIBRARY,
  bareMembers: "none",
  typing: "implicit",
  refusesUnusedImports: true,
  findModule,
  enclosingModules: (file, project) => [packageOf(file, project)],
  extensionFiles: ({ file }, project) => packageFiles(folderOf(file.path), true, project),
  canAccess: ({ file }, from) => folderOf(file.path) === folderOf(from.file.path),

  extract(tree) {
    const facts = factsOf(tree, HANDLERS);
    // Files with different build constraints may each define a name.
    const constraint = tree.comments.find(({ text }) => /^\/\/(go:build| \+build) /.test(text))?.text.trim();
    for (const definition of constraint ? facts.definitions : []) {
      definition.overload = constraint;
      definition.conditional = definition.parent === TOP_LEVEL;
    }
    return facts;
  },

  sharedScope: ({ file, definition }) => definition.kind === "import" ? undefined : buildOf(file),

  // An import belongs to one file, but no other file of the package may declare its name.
  clashes: ({ file, definition }, other) =>
    definition.kind === "import" && other.definition.kind !== "import" && !!other.definition.redefinition &&
    definition.overload === other.definition.overload && !!buildOf(file) && buildOf(file) === buildOf(other.file) &&
    // The name of an import is a guess from its path, until the file uses it.
    file.facts.terms.some((term) => term.op === "name" && term.name === definition.name),
};

/** Equal for files that are compiled together, and undefined for one that the go tool ignores. */
function buildOf({ path, facts }: SourceFile): string | undefined {
  if (/(^|\/)(testdata\/|[_.])/.test(path)) return undefined;
  return `${folderOf(path)} ${facts.namespace} ${PLATFORM_SUFFIX.exec(path)?.[1]}`;
}
