// PHP cannot declare what an array holds, so projects say it in doc comments. An array is a tuple of its element.
import type { SyntaxNode } from "../../../../wasm/syntax_node.ts";
import { SPACE, type TermId, UNKNOWN } from "../../facts.ts";
import type { FactsBuilder } from "../../facts_builder.ts";
import { docComments } from "../shared/doc_comments.ts";

const DOC_TYPE = String
  .raw`\??(?:(?<many>[A-Z]\w*)\[\]|(?:array|list|iterable)<(?:\w+, ?)?(?<held>[A-Z]\w*)>|(?<one>[A-Z]\w*))(?:\|null)?`;

/** The type that the doc comment of a declaration gives after a tag, such as `@var`, or `@param` with a name. */
export function documentedType(declaration: SyntaxNode, tag: string, out: FactsBuilder, variable?: string): TermId {
  const comment = docComments(out.tree).get(declaration.start);
  if (!comment?.includes(tag)) return UNKNOWN;
  const pattern = new RegExp(String.raw`${tag}\s+${DOC_TYPE}\s${variable ? String.raw`\s*\$${variable}\b` : ""}`);
  const { many, held, one } = pattern.exec(comment)?.groups ?? {};
  const name = many ?? held ?? one;
  const value = name ? out.instance(out.nameIn(out.scope, name, SPACE.type)) : UNKNOWN;
  return one || !value ? value : out.tuple([value]);
}

/** What an array holds. */
export function elementOf(array: TermId, out: FactsBuilder): TermId {
  return out.part(array, 0);
}
