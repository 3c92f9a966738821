/** Each grammar's bytes, behind a literal import so that the bundler embeds it and only its first use pays for it. */
export const GRAMMARS = {
  c: () => import("tree-sitter-c/tree-sitter-c.wasm", { with: { type: "bytes" } }),
  cpp: () => import("tree-sitter-cpp/tree-sitter-cpp.wasm", { with: { type: "bytes" } }),
  csharp: () => import("tree-sitter-c-sharp/tree-sitter-c_sharp.wasm", { with: { type: "bytes" } }),
  go: () => import("tree-sitter-go/tree-sitter-go.wasm", { with: { type: "bytes" } }),
  java: () => import("tree-sitter-java/tree-sitter-java.wasm", { with: { type: "bytes" } }),
  javascript: () => import("tree-sitter-javascript/tree-sitter-javascript.wasm", { with: { type: "bytes" } }),
  kotlin: () => import("@tree-sitter-grammars/tree-sitter-kotlin/tree-sitter-kotlin.wasm", { with: { type: "bytes" } }),
  php: () => import("tree-sitter-php/tree-sitter-php.wasm", { with: { type: "bytes" } }),
  python: () => import("tree-sitter-python/tree-sitter-python.wasm", { with: { type: "bytes" } }),
  ruby: () => import("tree-sitter-ruby/tree-sitter-ruby.wasm", { with: { type: "bytes" } }),
  rust: () => import("tree-sitter-rust/tree-sitter-rust.wasm", { with: { type: "bytes" } }),
  tsx: () => import("tree-sitter-typescript/tree-sitter-tsx.wasm", { with: { type: "bytes" } }),
  typescript: () => import("tree-sitter-typescript/tree-sitter-typescript.wasm", { with: { type: "bytes" } }),
};

/** The name of a grammar that fmg carries. */
export type Grammar = keyof typeof GRAMMARS;
