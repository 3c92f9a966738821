import type { Language, Tree } from "web-tree-sitter";
import { type Grammar, GRAMMARS } from "./grammars.ts";
import { SyntaxNode, type SyntaxTree } from "./syntax_node.ts";

/** Parses source text, or gives undefined if that takes unreasonably long. */
export type Parse = (source: string) => SyntaxTree | undefined;

/** Error recovery can be quadratic on text that is not in the grammar's language. */
const PARSE_LIMIT_MS = 10_000;

type CursorCall =
  | "new"
  | "delete"
  | "goto_first_child"
  | "goto_next_sibling"
  | "goto_parent"
  | "current_node_type_id"
  | "current_node_is_missing"
  | "current_field_id"
  | "start_index"
  | "end_index";

/**
 * The wasm exports behind `TreeCursor`. They work on the cursor in the binding's transfer buffer, which the class
 * copies in and out around every call; leaving it there makes copying a tree several times faster.
 */
type CursorExports = Record<`_ts_tree_cursor_${CursorCall}_wasm` | "_ts_tree_root_node_wasm", (tree: number) => number>;

/** What a grammar's numbers stand for. Its error node is in none of the lists. */
type Vocabulary = Pick<Language, "types" | "fields"> & { isNamed: boolean[] };

let runtime: ReturnType<typeof startRuntime> | undefined;
const parsers = new Map<Grammar, Promise<Parse>>();

/** The parser for a grammar. The runtime and the grammar load on first use. */
export function loadParser(grammar: Grammar): Promise<Parse> {
  if (!parsers.has(grammar)) parsers.set(grammar, createParser(grammar));
  return parsers.get(grammar)!;
}

async function startRuntime() {
  const [binding, bytes] = await Promise.all([
    import("web-tree-sitter"),
    import("web-tree-sitter/web-tree-sitter.wasm", { with: { type: "bytes" } }),
  ]);
  // Emscripten adds its exports to the options object.
  const options = { wasmBinary: bytes.default };
  await binding.Parser.init(options);
  return { binding, wasm: options as unknown as CursorExports };
}

async function createParser(grammar: Grammar): Promise<Parse> {
  const [{ binding, wasm }, bytes] = await Promise.all([runtime ??= startRuntime(), GRAMMARS[grammar]()]);
  const language = await binding.Language.load(bytes.default);
  const parser = new binding.Parser().setLanguage(language);
  const isNamed = Array.from(language.types, (_, id) => language.nodeTypeIsNamed(id));
  const parse = (text: string, source: string, shift: number) => {
    const deadline = performance.now() + PARSE_LIMIT_MS, started = process.cpuUsage();
    // The clock is the cheaper to read, but it also runs while the process is stopped, and a failure is cached.
    const isOverdue = () => performance.now() > deadline && process.cpuUsage(started).user > PARSE_LIMIT_MS * 1000;
    const tree = parser.parse(text, null, { progressCallback: isOverdue });
    if (!tree) return void parser.reset();
    try {
      return copyTree(tree, { types: language.types, fields: language.fields, isNamed }, wasm, source, shift);
    } finally {
      tree.delete();
    }
  };
  return (source) => {
    const parseAgain: SyntaxTree["parseAgain"] = (prefix, start, end, suffix) => {
      const part = parse(prefix + source.slice(start, end) + suffix, source, start - prefix.length);
      return part?.errors.length === 0 ? part.root : undefined;
    };
    // Kotlin's scanner never returns from an annotation on a last line that has no end.
    const whole = parse(grammar === "kotlin" ? `${source}\n` : source, source, 0);
    return whole && { ...whole, grammar, parseAgain };
  };
}

/** `shift` is added to every offset, for a tree that was parsed from a part of `source`. */
function copyTree(
  tree: Tree,
  { types, fields, isNamed }: Vocabulary,
  wasm: CursorExports,
  source: string,
  shift: number,
) {
  const { hasError, type: rootType } = tree.rootNode;
  const root = new SyntaxNode(rootType, null, 0, source.length, undefined, source);
  const copy: Omit<SyntaxTree, "grammar" | "parseAgain"> = {
    source,
    root,
    comments: [],
    errors: rootType === "ERROR" ? [root] : [],
  };
  const address = (tree as unknown as [number])[0];
  wasm._ts_tree_root_node_wasm(address);
  wasm._ts_tree_cursor_new_wasm(address);

  let parent: SyntaxNode | undefined = wasm._ts_tree_cursor_goto_first_child_wasm(address) ? root : undefined;
  while (parent) {
    const typeId = wasm._ts_tree_cursor_current_node_type_id_wasm(address), type = types[typeId] ?? "ERROR";
    const missing = hasError && wasm._ts_tree_cursor_current_node_is_missing_wasm(address);
    if (missing || (isNamed[typeId] ?? true)) {
      const role = fields[wasm._ts_tree_cursor_current_field_id_wasm(address)] ?? null;
      const start = wasm._ts_tree_cursor_start_index_wasm(address) + shift;
      const end = wasm._ts_tree_cursor_end_index_wasm(address) + shift;
      const node: SyntaxNode = new SyntaxNode(type, role, start, end, parent, source);
      if (missing || type === "ERROR") copy.errors.push(node);
      if (type.endsWith("comment")) copy.comments.push(node);
      else if (!missing) {
        parent.append(node);
        if (wasm._ts_tree_cursor_goto_first_child_wasm(address)) {
          parent = node;
          continue;
        }
      }
    } else parent.append(type);
    while (parent && !wasm._ts_tree_cursor_goto_next_sibling_wasm(address)) {
      wasm._ts_tree_cursor_goto_parent_wasm(address);
      parent = parent.parent;
    }
  }
  wasm._ts_tree_cursor_delete_wasm(address);
  // Some missing tokens, such as a line end, have no node.
  if (hasError && copy.errors.length === 0) copy.errors.push(root);
  return copy;
}
