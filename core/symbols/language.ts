import type { Grammar } from "../../wasm/grammars.ts";
import type { SyntaxNode, SyntaxTree } from "../../wasm/syntax_node.ts";
import type { Definition, FileFacts } from "./facts.ts";
import type { TreeEntry } from "./source_tree.ts";

/** One version of a file, with its facts. */
export interface SourceFile {
  path: string;
  language: Language;
  facts: FileFacts;
  /** Set on the language's built-in library, which is in no tree. */
  builtIn?: true;
}

/** A definition together with its file. */
export interface CodeSymbol {
  file: SourceFile;
  index: number;
  definition: Definition;
}

/** A place in a file: inside the definition `scope`, or at the top level. */
export interface Place {
  file: SourceFile;
  scope: number;
}

/** A file, package or namespace of the project. */
export interface Module {
  kind: "module";
  /** Its path or its full name. Equal names mean the same module. */
  name: string;
  /** The files whose top level may define `name`. */
  filesFor(name: string): string[];
  /** The module inside it with that name, where a file or folder alone makes one. */
  submodule?(name: string): Module | External | undefined;
}

/** Something outside the project. */
export interface External {
  kind: "external";
  /** Its full name, with "." before each member. */
  name: string;
  /** Whether it is in the standard library, so that `Language.library` may describe its members. */
  standard?: boolean;
  /** Set if it is a part of the project that is not source code in view, such as a compiled module. */
  inProject?: boolean;
  /** Every name that it has, where that is known. */
  provides?: ReadonlySet<string>;
}

/** One version of the repository, as languages read it. A call may be abandoned and repeated: see `settle`. */
export interface Project {
  entry(path: string): TreeEntry | undefined;
  list(folder: string): ReadonlyMap<string, TreeEntry>;
  text(path: string): string | undefined;
  /** The file at `path`, if it is in a known language. */
  file(path: string): SourceFile | undefined;
  /** Those of several files that are in a known language, loaded together. */
  files(paths: string[]): SourceFile[];
  /** Those of `paths` that may hold `word`. It is much cheaper than parsing them. */
  mentioning(paths: string[], word: string): string[];
  /** Every file's path. It costs in proportion to the repository, so it is a last resort. */
  paths(): string[];
  /** Files that the work under study changed. Whatever it moved is in one of them, so look here before `paths`. */
  changed: string[];
  /** Computes something about the project once. */
  remember<T>(key: string, compute: () => T): T;
}

/** What a language's built-in types and names are. */
export interface Library {
  /** Declarations, in the language itself, of the generic types that values are commonly reached through. */
  source: string;
  /** The names that need no import. */
  globals: ReadonlySet<string>;
  /** The members that a type may have without declaring them. */
  universalMembers: ReadonlySet<string>;
  /** All the members of some built-in types. Any other built-in type may have more than `source` declares. */
  allMembers?: Record<string, ReadonlySet<string>>;
  /** The built-in type that a standard module stands for when it is itself used as one, by its external name. */
  moduleTypes?: ReadonlyMap<string, string>;
  /** Built-in types by family. A value of one family is never accepted as another. */
  families?: Record<string, TypeFamily>;
  /** Set if an interface's methods can be called only where it is imported: those of some standard interfaces. */
  importedMethods?: Record<string, ReadonlySet<string>>;
  /** Set if a list or a wrapper is never converted to one whose items are of another type. */
  checksItems?: boolean;
  /** The built-in errors that callers must handle, as they must their subtypes. */
  checkedErrors?: ReadonlySet<string>;
  /** Whether one built-in type is accepted as another of its family. Without this, it is. */
  converts?(actual: string, expected: string): boolean;
}

/** `pending` is a promise or a future, `wrapper` an optional or a result, and `opaque` a date, a path or the like. */
export type TypeFamily = "number" | "text" | "boolean" | "list" | "map" | "wrapper" | "pending" | "opaque" | "nothing";

/** A name that a function may not have twice, or may not leave unused. */
export interface LocalFault {
  problem: "repeated" | "unused";
  /** Such as "local" or "case". */
  what: string;
  /** Each place where it is written. */
  nodes: SyntaxNode[];
}

/** What an import leads to: definitions in the project, or the full name of something outside it. */
export type FollowImport = (symbol: CodeSymbol) => { targets: CodeSymbol[]; external?: string };

/** What fmg knows about one programming language. Everything else in it reads only facts. */
export interface Language {
  name: string;
  /** Grammars by file extension. The first one reads `library.source`. */
  grammars: Record<string, Grammar>;
  /** Languages whose code uses one another's definitions share this name. */
  family?: string;
  /** Whether a file that has another language's extension is, by its text, in this one. */
  claims?(path: string, source: string): boolean;
  /** Whether a definition answers to its name in any letter case. */
  ignoresCase?(definition: Definition): boolean;
  /** Names of the files that change how imports resolve. */
  manifests?: RegExp;
  library: Library;
  /** What the language writes between a type and its member, if that is not ".". */
  separator?: string;
  /** Which members a bare name inside a type can mean: all, those above it in the type's own body, or none. */
  bareMembers: "all" | "body" | "none";
  /** Whether methods of one name add to those of supertypes, and constructors are never inherited. */
  overloads?: boolean;
  /** Whether every member declares its type, and no file can pass one on under another name. */
  spellsEverything?: boolean;
  refusesUnusedImports?: boolean;
  /** When a language with no compiler refuses a class that does not fit its supertypes. */
  checksClasses?: "on loading" | "on construction";
  /** How a compiler compares types, if one does. With `implicit`, a type satisfies an interface by its methods. */
  typing?: "nominal" | "implicit" | "structural";

  /** Rewrites, keeping every offset, valid code that the grammar cannot read. It is tried on files with errors. */
  repair?(source: string): string;
  extract(tree: SyntaxTree): FileFacts;
  /** What is wrong among a node's own children. Facts leave locals out, so a file is parsed again for this. */
  localFaults?(node: SyntaxNode, grammar: Grammar): LocalFault[];
  /** What an import names. Undefined means that it names a part of the project which is not there. */
  findModule(specifier: string, from: SourceFile, project: Project): Module | External | undefined;
  /** The modules whose names the file sees without an import, innermost first. */
  enclosingModules?(file: SourceFile, project: Project): Module[];
  /** The meaning of a name that nothing in scope defines, such as the first part of a full package name. */
  findGlobal?(name: string, from: SourceFile, project: Project): Module | External | undefined;
  /** The other files that may hold extensions or further parts of a type. */
  extensionFiles?(type: CodeSymbol, project: Project): string[];
  /** Whether code at `from` may use a symbol that is not public. `inherits` tells if it is in a subtype of its owner. */
  canAccess?(symbol: CodeSymbol, from: Place, inherits: () => boolean, project: Project): boolean;
  /** Whether a file's build makes it check a value that may be absent. Without this, it does. */
  checksAbsence?(file: SourceFile, project: Project): boolean;
  /** Whether importing all of the external `wildcard` may bring the external `name`. Without this, it may. */
  mayProvide?(wildcard: string, name: string): boolean;
  /** Where a symbol's name must be unique, if that is wider than its file. Equal strings mean the same place. */
  sharedScope?(symbol: CodeSymbol, project: Project): string | undefined;
  /** Whether `other` is an error where `brought`, of the same name, is imported or included. */
  clashes?(brought: CodeSymbol, other: CodeSymbol, project: Project, follow: FollowImport): boolean;
}

/** The module that one file makes. */
export function fileModule(path: string): Module {
  return { kind: "module", name: path, filesFor: () => [path] };
}

/** The set of the words in a text. */
export function words(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}
