import { parse, type ParseError, printParseErrorCode } from "jsonc-parser";
import * as v from "valibot";
import { inEnglish } from "../../config/spanish_aliases.ts";
import { describeIssue } from "../../describe_issue.ts";
import { list, text, word } from "../../fields.ts";
import { type NamedCheck, readChecks } from "./checks.ts";
import { InvalidArtifact, readLines } from "./markdown.ts";

// The artifacts before the spec, and the plan. Fields that fmg does not know are kept, for the models that read them.

const Texts = list(text(), 100);
const SomeTexts = v.pipe(Texts, v.minLength(1, "needs at least one item"));

const IrSchema = v.looseObject({
  confidence: v.pipe(v.number(), v.check((value) => value >= 0 && value <= 1, "must be from 0 to 1")),
  product: v.looseObject({
    name: text(),
    type: v.pipe(v.string(), v.transform(inEnglish), word(["saas", "mobile", "web", "api", "cli", "library", "other"])),
    value_proposition: text(),
  }),
  features: v.looseObject({ core: SomeTexts, nice_to_have: v.optional(Texts, []) }),
  assumptions: v.optional(Texts, []),
  questions: v.optional(
    list(v.looseObject({ question: text(), assumption: text(), answer: v.nullish(text()) }), 9),
    [],
  ),
});

const DesignSchema = v.looseObject({
  user_flow: SomeTexts,
  core_screens: v.optional(list(v.looseObject({ name: text(), purpose: text() }), 100), []),
  mvp_scope: SomeTexts,
  out_of_scope: v.optional(Texts, []),
  architecture: v.looseObject({ database: v.nullish(v.string()), rationale: text() }),
});

/** ir.json: the idea, as data. */
export type Ir = v.InferOutput<typeof IrSchema>;

/** product-design.json. */
export type Design = v.InferOutput<typeof DesignSchema>;

/** Reads JSON that must fit `schema`. It may have comments and trailing commas. */
export function parseJson<Schema extends v.GenericSchema>(json: string, schema: Schema): v.InferOutput<Schema> {
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = parse(json, errors, { allowTrailingComma: true });
  } catch {
    // The parser reports all else as errors, and has only its stack to run out of.
    throw new InvalidArtifact("it is nested too deeply");
  }
  if (errors[0]) {
    const cause = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&").toLowerCase();
    throw new InvalidArtifact(`it is not JSON (${cause})`, json.slice(0, errors[0].offset).split("\n").length);
  }
  const result = v.safeParse(schema, value);
  if (result.success) return result.output;
  throw new InvalidArtifact(result.issues.slice(0, 5).map((issue) => describeIssue(issue)).join("; "));
}

/** Reads ir.json. */
export function parseIr(json: string): Ir {
  return parseJson(json, IrSchema);
}

/** Reads product-design.json. */
export function parseDesign(json: string): Design {
  return parseJson(json, DesignSchema);
}

/** Checks discovery.md, which is prose under headings. */
export function parseProse(markdown: string): void {
  const kinds = new Set(readLines(markdown).map(({ kind }) => kind));
  if (kinds.has("heading") && (kinds.has("text") || kinds.has("item"))) return;
  throw new InvalidArtifact("it must be Markdown, with at least one heading and text under it");
}

/** Reads plan.md, and gives the checks that it names. */
export function parsePlan(markdown: string): NamedCheck[] {
  parseProse(markdown);
  return readChecks(readLines(markdown));
}
