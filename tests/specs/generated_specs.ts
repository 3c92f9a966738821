// Specs in the forms that people and models write them, with the words that the exchange formats give a meaning to.
import * as fc from "fast-check";

const WORDS = [
  ..."book reader 14 días 本 is lent 400 SHALL and but when then y Given Then".split(" "),
  ...[
    "late:",
    "done.",
    "free,",
    ", when",
    ", then",
    ", and",
    "**When**",
    "**THEN**",
    "**bold**",
    "<b>",
    "&lt;",
    "$&",
    "|",
  ],
  ...["`a, then b`", "`<i><!-- c --></i>`", "`<!--`", "<!-- aside -->", "[x]", "(P1)", "Verify: `make ok`", "#"],
];
const OPENINGS = ["Given a", "given a", "**Given** a", "When it", "Then it", "Dado un", "It", "Late: when it", "- it"];
const CODE = ["<!-- keep -->", "<!-- open", "# not a heading", "- AC-999: no criterion", "  deeper", "", "**Then** x"];

const words = fc.array(fc.constantFrom(...WORDS), { maxLength: 6 }).map((each) => each.join(" ").replaceAll(" ,", ","));
const sentence = fc.tuple(fc.constantFrom(...OPENINGS), words).map((parts) => parts.join(" ").trim());
const block = fc.tuple(fc.constantFrom("```", "~~~"), fc.array(fc.constantFrom(...CODE), { maxLength: 3 }))
  .map(([fence, lines]) => [`${fence}html`, ...lines, fence]);
const more = fc.array(fc.oneof(sentence.map((text) => [text]), block), { maxLength: 2 }).map((parts) => parts.flat());
const criterion = fc.tuple(fc.constantFrom("- ID: ", "- [ ] **ID**: ", "1. ID: "), sentence, more);
const group = fc.tuple(
  fc.constantFrom("## Acceptance criteria", "### User Story 1 - Lend", "### Requirement: Fines", "## Notes"),
  fc.array(criterion, { minLength: 1, maxLength: 3 }),
);

/** The text of a spec.md that fmg reads. */
export const specs = fc.record({
  title: fc.constantFrom("Loans", "Change: of address", "Proposal", "Feature Specification: X", "Préstamos `v2`"),
  goal: fc.constantFrom("", "## Goal\n\nLend books.", "Lend books to every reader who has a card, for two weeks."),
  prefix: fc.constantFrom("AC-00", "CA-001-0", "ac-"),
  groups: fc.array(group, { minLength: 1, maxLength: 3 }),
  end: fc.constantFrom("", "## Checks\n\n- test: `make test`", "## Out of scope\n\n- Fines"),
}).map(({ title, goal, prefix, groups, end }) => {
  let count = 0;
  const write = ([start, text, more]) =>
    [start.replace("ID", `${prefix}${++count}`) + text, ...more.map((line) => `   ${line}`)].join("\n");
  const sections = groups.map(([heading, criteria]) => `${heading}\n\n${criteria.map(write).join("\n")}`);
  return `${[`# ${title}`, goal, ...sections, end].filter(Boolean).join("\n\n")}\n`;
});
