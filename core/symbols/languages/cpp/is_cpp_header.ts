const COMMENT_OR_STRING = /\/\/.*|\/\*[^]*?\*\/|"(?:[^"\\\n]|\\.)*"/g;

/** The part of a C header that only a C++ compiler reads. */
const FOR_CPP_ONLY = /^[ \t]*#[ \t]*if.*__cplusplus[^]*?^[ \t]*#[ \t]*(?:else|endif)/gm;

/** What no C header has. */
const CPP_SYNTAX = [
  /\bnamespace\s+[\w:]*\s*[{;=]|\btemplate\s*<|\w::[\w~]|\busing\s+\w+\s*=|\bconstexpr\s+\w|\bvirtual\s+[\w~]/,
  /^[ \t]*(?:enum +)?class +\w|^[ \t]*(?:public|private|protected) *:|#[ \t]*include *<\w+>/m,
  // A base class, a reference, a default argument, a `const` method, or a struct with a method or a starting value.
  /\bstruct +\w+ *: *\w|[(,] *const \w+ ?&|\( *[A-Z]\w+& \w+[,)]|[(,] *\w+[ *]+\w+ = [^;()]*\) *;|\) +const *[;{]/,
  /\bstruct +\w+\s*\{[^{}#]*?(?:\w +\w+\((?!\*)|\w = )/,
];

/** Whether a `.h` file is C++. One that is also valid C is read as C, which C++ files can include too. */
export function isCppHeader(source: string): boolean {
  const code = source.replace(COMMENT_OR_STRING, " ").replace(FOR_CPP_ONLY, " ");
  return CPP_SYNTAX.some((syntax) => syntax.test(code));
}
