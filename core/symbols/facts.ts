// What a language module says about one file. Facts are plain JSON and depend on nothing but the file's text.

/** Raise this whenever the model or any language's extraction changes: stored facts of other versions are ignored. */
export const FACTS_VERSION = 26;

/** An index into `FileFacts.terms`. */
export type TermId = number;

/** The term for anything whose meaning is not in view. */
export const UNKNOWN: TermId = 0;

/** The `parent` or `scope` of what stands at the top of a file. */
export const TOP_LEVEL = -1;

/** Separate sets of names, as bits: a Java field and method, or a TypeScript type and constant, can share a name. */
export const SPACE = { none: 0, type: 1, value: 2, method: 4, any: 7 } as const;

/**
 * An expression or a type, reduced to what decides its meaning. Local variables never appear: each use of one is
 * replaced by the term it was bound to.
 */
export type Term =
  | { op: "unknown" }
  /** A name that is not local, as seen from inside the definition `scope`. */
  | { op: "name"; name: string; space: number; scope: number }
  | { op: "member"; name: string; space: number; of: TermId }
  /** What an import names. Only the file's language interprets the specifier. */
  | { op: "module"; name: string }
  /** A type or function of the language's built-in library. */
  | { op: "library"; name: string }
  | { op: "definition"; index: number }
  /** A value of a type. Every type annotation is one of these. `pointer` says how it is held, where that is certain. */
  | { op: "instance"; of: TermId; arguments: TermId[]; pointer?: boolean }
  /** The instance `of`, seen as its supertype. */
  | { op: "super"; of: TermId }
  | { op: "typeVariable"; name: string; bound: TermId }
  | CallTerm
  /** The type that a callee declares for an argument, given the arguments before it and how many there are. */
  | { op: "expected"; of: TermId; at: number | string; earlier: TermId[]; count: number }
  /** What calls in this file pass for a parameter that declares no type. */
  | { op: "passed"; index: number; at: number }
  | { op: "signature"; parameters: TermId[]; returns: TermId }
  | { op: "tuple"; items: TermId[] }
  | { op: "union"; items: TermId[] }
  /** The first of these whose meaning is known. */
  | { op: "first"; items: TermId[] }
  /** An object literal. A field is "" where its name is computed or spread. */
  | { op: "record"; fields: string[]; items: TermId[] }
  /** A type with one value, such as "draft". A literal `widens`: what it is stored in takes any text. */
  | { op: "constant"; name: string; widens?: true };

/** A call, or a construction if the callee is a type. */
export interface CallTerm {
  op: "call";
  of: TermId;
  arguments: TermId[];
  /** The names of the last arguments, where those are passed by name. */
  labels?: string[];
  /** Whether a spread hides how many arguments there are. */
  spread?: boolean;
  /** The type arguments that the call spells out. */
  typeArguments?: TermId[];
}

/** Types declare these members to say what the language's operators give. */
export const OPERATOR = {
  element: "__element",
  key: "__key",
  index: "__index",
  call: "__call",
  /** What awaiting, entering or unwrapping gives. */
  result: "__result",
} as const;

/**
 * An `import` is a name brought into the file, an `export` a name that only other files see, an `alias` another name
 * for a type, and an `extension` a block that adds members to a type defined elsewhere.
 */
export type DefinitionKind =
  | "function"
  | "method"
  | "constructor"
  | "macro"
  | "class"
  | "struct"
  | "interface"
  | "enum"
  | "variant"
  | "field"
  | "variable"
  | "module"
  | "alias"
  | "extension"
  | "import"
  | "export";

/** Other files never see `file`. `Language.canAccess` gives the rest their meaning. */
export type Visibility = "public" | "protected" | "package" | "parent" | "private" | "file";

/** One parameter of a function. An explicit receiver such as `self` is not one. */
export interface Parameter {
  name: string;
  type: TermId;
  typeText?: string;
  /** `unproved`: it has no default, but the language lets callers omit it and the body may cope. */
  need: "required" | "unproved" | "optional" | "rest" | "restByName";
  only?: "position" | "name";
}

/** A named thing. A type without a name, such as an inline object type, has the name "". */
export interface Definition {
  name: string;
  kind: DefinitionKind;
  parent: number;
  line: number;
  endLine: number;
  /** The declaration up to its body, on one line. */
  header: string;
  /** A hash of its text, without its name, its members, comments and spacing. */
  hash: number;
  space: number;
  visibility: Visibility;
  /** A variable's type, a function's result, what an import or alias stands for, or the type an extension extends. */
  value?: TermId;
  /** The type or result as the source declares it. */
  typeText?: string;
  /** Absent if they are not known. */
  parameters?: Parameter[];
  typeParameters?: string[];
  supertypes?: TermId[];
  /** How many of the supertypes, from the first, can supply method bodies. */
  superclasses?: number;
  /** Tells overloads apart. Definitions of one name clash only if this is equal. */
  overload?: string;
  /** What a second definition of the name does, where that is a fault. */
  redefinition?: "fails" | "replaces";
  /** Decorators or annotations that may change what it accepts or which members it has. */
  wrappers?: string;
  /** A method that implementers must define, or a field that literals must set. */
  required?: boolean;
  /** A required method that nothing enforces: its body only throws. */
  stub?: boolean;
  /** A type that need not define required methods. */
  abstract?: boolean;
  /** Marked as redefining a supertype's member. */
  overrides?: boolean;
  /** Called through its type, it takes the receiver as the first argument. */
  receiver?: boolean;
  /** Belongs to its type, and not to each instance. */
  static?: boolean;
  async?: boolean;
  /** Declared to give or hold nothing at times, in a language that makes its users check. */
  nullable?: boolean;
  /** A field that cannot be assigned to, or a class that cannot be extended. */
  final?: boolean;
  /** How a method takes its receiver: "&mutself" or the like in Rust, and "*" for a pointer in Go. */
  receiverForm?: string;
  /** The errors that a method declares, which its callers must handle if they are of a checked type. */
  throws?: TermId[];
  /** Set if nothing in a method could handle or pass on a checked error. */
  handlesNoErrors?: boolean;
  /** A type that can have members which the source does not list. */
  open?: boolean;
  /** A member whose name belongs to the scope around its owner, as a C enumerator's does. */
  unscoped?: boolean;
  /** A type that values of others may be converted to or from without a cast. */
  convertible?: boolean;
  /** One of several declarations that make up a type. */
  partial?: boolean;
  /** Defined only under some build condition or branch. */
  conditional?: boolean;
  /** A class whose constructor takes its fields, the inherited ones first. Its `parameters` are its own fields. */
  fieldsAreParameters?: boolean;
}

/** How a reference uses its term. */
export type Use =
  /** The term is a name, a member or a module, and must exist. */
  | { use: "name" }
  /** The term is a call. */
  | { use: "call" }
  /** The term is a member that is assigned to from outside its type. */
  | { use: "assign" }
  /** The term is a method that is called on something which may not be changed there. */
  | { use: "borrow" }
  /** The term is a class of which an object is made, with no subclass. */
  | { use: "construct" }
  /** A literal of the term's type that sets these fields, or this many by position, and leaves none to a spread. */
  | { use: "literal"; fields: string[]; positional?: number }
  /** The term is a type or an extension that must define what its supertypes require. */
  | { use: "implement"; members: string[] }
  /** A match on the term that has no catch-all. If `lenient`, the language accepts one that misses a case. */
  | { use: "match"; covered: string[]; lenient?: boolean }
  /** The term's value goes where a value of the type `expected` belongs. */
  | { use: "flow"; expected: TermId }
  /** The term's value is taken apart into exactly this many. */
  | { use: "unpack"; count: number }
  /** The term's value is computed with or has a member taken, with no check that there is one. */
  | { use: "unchecked" }
  /** The term's value is computed with, indexed or looped over, so it cannot be a promise or nothing. */
  | { use: "operand" };

/** A place where the file depends on something. */
export type Reference = Use & {
  term: TermId;
  name: string;
  line: number;
  /** A hash of the line's text, which finds the same reference in another version of the file. */
  lineHash: number;
  /** The innermost definition around it. */
  scope: number;
};

/** An import of every name that a module or type has. */
export interface Wildcard {
  from: TermId;
  scope: number;
  /** Who sees the names: this file, the files that import it, or both. */
  seenBy: "file" | "importers" | "both";
  line: number;
}

/** Everything known about one file. */
export interface FileFacts {
  /** Parents come before their members. */
  definitions: Definition[];
  references: Reference[];
  /** A term's parts come before it. */
  terms: Term[];
  wildcards: Wildcard[];
  /** The language that claimed the file, if that is not the one of its extension. */
  language?: string;
  /** The package or namespace that the file declares. */
  namespace?: string;
  /** What the module stands for when it is itself called or extended. */
  main?: TermId;
  /** The only names that a wildcard import of this file brings, if it lists them. */
  listedExports?: string[];
  /** Whether the file may export names that cannot be listed. */
  open?: boolean;
  /** Words in macros or unparsed text, which may define them. */
  opaqueWords: string[];
  /** Every word of a file with syntax errors, since those can upset the reading of any definition in it. */
  allWords?: string[];
  /** The lines of syntax errors. */
  errors: number[];
  /** Why there are no facts at all. */
  unreadable?: "too large" | "binary" | "too complex" | "syntax error";
}

/** The facts of a file that holds nothing. */
export function emptyFacts(): FileFacts {
  return { definitions: [], references: [], terms: [{ op: "unknown" }], wildcards: [], opaqueWords: [], errors: [] };
}

/** The terms that a term is made of. */
export function partsOfTerm(term: Term): TermId[] {
  if (term.op === "signature") return [term.returns, ...term.parameters];
  if (term.op === "typeVariable") return [term.bound];
  if (term.op === "call" && term.typeArguments) return [term.of, ...term.arguments, ...term.typeArguments];
  const listed = "arguments" in term ? term.arguments : "items" in term ? term.items : [];
  return "of" in term ? [term.of, ...listed] : listed;
}

/** Whether a definition has members of its own. */
export function isType({ kind }: Definition): boolean {
  return kind === "class" || kind === "struct" || kind === "interface" || kind === "enum";
}

/** Whether a definition is code that is called. */
export function isCallable({ kind }: Definition): boolean {
  return kind === "function" || kind === "method" || kind === "constructor" || kind === "macro";
}

/** Whether a definition only passes on a name from elsewhere. */
export function isForwarding({ kind }: Definition): boolean {
  return kind === "import" || kind === "export";
}

/** A definition's name after those of the definitions around it, such as `Cart::total`. */
export function qualifiedName(facts: FileFacts, index: number): string {
  const names = [];
  for (let at = facts.definitions[index]; at; at = facts.definitions[at.parent]) {
    if (at.name && at.name !== OPERATOR.call) names.unshift(at.name);
  }
  return names.join("::");
}
