// Every parser of our own, with a sample that it accepts, and the ways in which the fuzzers spoil a sample.
import { CLIENTS } from "../../core/clients/index.ts";
import { parseEvent, readEvent } from "../../core/clients/hooks/hook_event.ts";
import { parseConfig } from "../../core/config/parse_config.ts";
import { matchDeclarations, scopeTerms } from "../../core/conflicts/match_scopes.ts";
import { parseDeclaration } from "../../core/conflicts/scope.ts";
import { parsePayload } from "../../core/coordination/sync/payload.ts";
import { FmgError } from "../../core/fmg_error.ts";
import { parseApplyPatch } from "../../core/guard/apply_patch.ts";
import { redactSecrets } from "../../core/guard/credentials.ts";
import { findAdrComments } from "../../core/memory/adr/find_adr_comments.ts";
import { parseAdr } from "../../core/memory/adr/parse_adr.ts";
import { searchTerms } from "../../core/memory/search_terms.ts";
import { parseDesign, parseIr, parsePlan } from "../../core/pipeline/artifacts/documents.ts";
import { InvalidArtifact, readLines } from "../../core/pipeline/artifacts/markdown.ts";
import { parseSpec } from "../../core/pipeline/artifacts/spec.ts";
import { parseTasks } from "../../core/pipeline/artifacts/tasks.ts";
import { parseConstitution } from "../../core/pipeline/constitution/constitution.ts";
import { readAnswers } from "../../core/pipeline/constitution/plan_answers.ts";
import { readCoverage } from "../../core/pipeline/verify/coverage.ts";
import { convertTasks } from "../../core/specs/exchange/convert_tasks.ts";
import { readForge } from "../../core/specs/exchange/read_forge.ts";
import { readOpenSpec } from "../../core/specs/exchange/read_openspec.ts";
import { readSpecKit } from "../../core/specs/exchange/read_speckit.ts";
import { readTerms } from "../../core/specs/glossary/read_terms.ts";
import { avoidedWords, unfinished, unknownCriteria } from "../../core/specs/quality/text_rules.ts";
import { goalOf, readSections } from "../../core/specs/sections.ts";
import { defuse } from "../../core/team/defuse.ts";
import { readPage } from "../../core/team/front_matter.ts";
import { readRole } from "../../core/team/role_files.ts";
import { guardIn } from "../core/guard/cases.ts";
import { SMALL_FEATURE } from "../pipeline/team.ts";
import { payloadOf } from "../sync/team.ts";

const SPEC =
  `---\ntitle: x\n---\n# Notes\n\n## Goal\n\nKeep "notes" <!-- aside --> in \`files\`.\n\n## Acceptance criteria\n
- **AC-001** (must): Given a note, it is kept. Verify: \`sh a.sh\`\n  More.\n\n## Checks\n\n- test: \`sh run.sh\` always\n`;
const TASKS = `# Tasks\n\n## T001: Store\n\n- Role: backend\n- Size: S\n- Depends on: none
- Scopes: file:src/{a,b}/**=add, symbol:Note.save=modify\n- Criteria: AC-001\n\n\`\`\`sh\nls\n\`\`\`\n`;
const CONSTITUTION =
  `# Rules\n\n**Version**: 1.0.0 | Today\n\n## Principles\n\n### P1: Tests\n\n- First.\n\n### II. Small\n`;
const PLAN =
  "# Plan\n\n## Constitution\n\n- P1: complies. It has tests.\n- P2: exception. It is large.\n\n## Checks\n\n- lint: `sh l.sh`\n";
const ADR =
  `---\nstatus: accepted\ntags: [a, b]\nscopes: file:src\n---\n# 1. Use SQLite #\n\n* Date: 2024-05-01\n\nStatus\n------\n
Superseded by [ADR-2](0002-x.md)\n\n## Options\n\n- Files\n\n## Decision\n\nIt is small.\n`;
const GLOSSARY =
  `# Terms\n\n- **Note**: A text. Avoid: memo, "jot"\n- Tag - A word\n\n| Term | Definition |\n| - | - |\n| Pin | A mark |\n
## Book\n\nDefinition: Notes.\n`;
const CONFIG =
  `landing:\n  strategy: squash # why\nguard:\n  protected_files: ["a/**"]\nchecks:\n  test:\n    command: [sh, a]\n`;
const PATCH =
  "*** Begin Patch\n*** Update File: a.ts\n*** Move to: b.ts\n@@\n-old\n+new\n*** Add File: c\n+x\n*** End Patch";
const COMMAND = `cd src && A=1 git commit -m "x $(cat a)" | sed -i s/a/b/ *.ts > o; for f in {a,b}; do cp $f ~/x; done
python -c 'open("f")'; psql -c "select 1"; curl -d @f localhost; cat <<E\nx\nE`;
const EVENT = JSON.stringify({
  ...{ session_id: "s", conversation_id: "s", cwd: "/repo", workspace_roots: ["/repo"], hook_event_name: "PreToolUse" },
  ...{
    tool_name: "Edit",
    tool_input: { file_path: "a", old_string: "b", new_string: "c", edits: [{}], command: "ls" },
  },
});
const PAYLOAD = JSON.stringify(
  payloadOf(1, [{ scopes: [{ kind: "file", key: "a/*", operation: "add" }] }], "2026-01-01T00:00:00.000Z"),
);

const SPEC_KIT = `# Feature Specification: Notes\n\n### User Story 1 - Add (Priority: P1)\n\n**Acceptance Scenarios**:\n
1. **Given** a note, **When** saved, **Then** it is kept\n\n- **FR-001**: It MUST keep.\n`;
const OPEN_SPEC = `## ADDED Requirements\n\n### Requirement: Keep\n\n#### Scenario: Saved\n<!-- AC-001 -->\n- **WHEN** a
- **THEN** b\n\n## REMOVED Requirements\n\n### Requirement: Old\n`;
const FORGE =
  `# Especificación: Notas\n\n| CA-001 | Guarda | T001 |\n\n## T001: Guardar\n\n**Archivos**: \`a.ts\` (crear)
Dado algo\nCuando pasa\nEntonces queda\n`;

/** An import in which every file has the same text. */
function importer(read) {
  return (text) => read({ name: "notes", files: [], find: () => "spec.md", read: () => text });
}

function compareScope(text) {
  const scope = { operation: "modify", ...parseDeclaration(text) };
  return [scopeTerms(scope), matchDeclarations(scope, { ...scope, key: `${scope.key}*x` })];
}

function gradeSpec(text) {
  const document = { file: "spec.md", text }, terms = [{ term: "note", definition: "A text", avoid: ["memo"] }];
  const goal = goalOf(readSections(readLines(text)));
  return [goal, unfinished(document), avoidedWords(document, terms), unknownCriteria(document, new Set())];
}

function readEventOfAll(text) {
  return CLIENTS.map((client) =>
    readEvent(client, "pre-tool", client.normalise?.(parseEvent(text)) ?? parseEvent(text))
  );
}

/** By name: the sample, the parser, and how long an input it can be given, where that is under a megabyte. */
export async function parsersIn(repo) {
  const guard = await guardIn(repo), spec = parseSpec(SPEC), constitution = parseConstitution(CONSTITUTION);
  return {
    "file scope": ["file:src/{a,b}/**/x?.ts=add", compareScope, 1024],
    "symbol scope": ["symbol:src/a.ts::Pay<T>.run(x)=remove", compareScope, 1024],
    "api scope": ["api:GET /users/:id/{x}?a=extend", compareScope, 1024],
    "patch": [PATCH, parseApplyPatch],
    "shell command": [COMMAND, guard.shell],
    "written file": ['password = "abc"\nurl: postgres://u:p@h/db\n', (text) => guard.write("src/a.ts", text)],
    "secrets": ['Authorization: Bearer abc --token=x password: "y" https://u:p@h', redactSecrets],
    "spec": [SPEC, parseSpec],
    "spec's quality": [SPEC, gradeSpec],
    "tasks": [TASKS, (text) => parseTasks(text, spec)],
    "plan": [PLAN, (text) => [parsePlan(text), readAnswers(text, constitution)]],
    "ir.json": [SMALL_FEATURE["ir.json"], parseIr],
    "product-design.json": [SMALL_FEATURE["product-design.json"], parseDesign],
    "constitution": [CONSTITUTION, parseConstitution],
    "Spec Kit": [SPEC_KIT, importer(readSpecKit)],
    "Spec Kit's tasks": [
      "## Phase 1\n\n- [ ] T001 [P] [US1] Add `src/a.ts` (depends on T002)\n",
      (text) => convertTasks(text, spec, new Map([[1, ["AC-001"]]])),
    ],
    "OpenSpec": [OPEN_SPEC, importer(readOpenSpec)],
    "FORGE": [FORGE, importer(readForge)],
    "glossary": [GLOSSARY, readTerms],
    "ADR": [ADR, (text) => parseAdr("0001-a.md", text)],
    "ADR comment": ['f("x"); // ADR: Use it. Why.\n/*\n * ADR: {"decision": "a"}\n */\n', findAdrComments],
    "role": [
      "---\ndescription: Writes\ntools: [read, edit]\n---\n\nYou write.\n",
      (text) => readRole({ name: "writer", path: "writer.md", ...readPage(text, "writer.md") }),
    ],
    "command's text": ["Run !`ls` on @a and $ARGUMENTS {{args}}\n", defuse, 100_000],
    "search": ['"exact words" camelCase pre*', searchTerms, 1000],
    "coverage": ["TOTAL 10 2 80%\nAll files | 80.5 |\ncoverage: 80.0% of statements\n", readCoverage, 32_768],
    "config": [CONFIG, parseConfig],
    "hook event": [EVENT, readEventOfAll],
    "sync payload": [PAYLOAD, parsePayload],
  };
}

/** What means something to one parser or another. */
export const PIECES = [
  ..." \t\n\r*_`#-+>|:;,.=/\\\"'()[]{}<&$!?@%~0aAé\0\u2028\ud800",
  ...[
    "- a\n",
    "# a\n",
    "## Principles\n",
    "### P1: a\n",
    "a: b\n",
    "a ",
    "a/",
    "a.",
    "aB",
    " \n",
    "* ",
    "**/",
    "../",
    "| ",
  ],
  ...[
    "<!--",
    "-->",
    "---\n",
    "```\n",
    "$(",
    "${",
    "{a,b}",
    "*a",
    "&a ",
    "null",
    "[],",
    '"a":',
    "__proto__",
    "constructor",
  ],
];

/** Parses, and gives whatever is thrown that is not a refusal in words. */
export async function crashOf(parse, text) {
  try {
    await parse(text);
  } catch (error) {
    if (!(error instanceof FmgError || error instanceof InvalidArtifact)) return error;
  }
}

const JSON_VALUE = /"[^"]*"(?![:\w])|\b\d+(?=[,}])|\[\]/g;
const OTHER_VALUES = ["null", "[]", "{}", "[null]", "[[]]", "-1", "1e99", "true", '""', '"\\u0000"', '"__proto__"'];

/** Keeps JSON well formed, so that more than its syntax is tried. */
function withOtherValue(json, where, piece) {
  const values = [...json.matchAll(JSON_VALUE)], { 0: old = "", index = 0 } = values[where % values.length] ?? {};
  return json.slice(0, index) + OTHER_VALUES[piece % OTHER_VALUES.length] + json.slice(index + old.length);
}

/** A sample after some edits. Each is `[where, how much to cut, piece, how often]`. */
export function spoil(sample, edits) {
  return edits.reduce((text, [where, cut, piece, times]) => {
    if (sample.startsWith("{") && times < 2) return withOtherValue(text, where, piece);
    const at = where % (text.length + 1);
    return text.slice(0, at) + PIECES[piece % PIECES.length].repeat(times) + text.slice(at + cut);
  }, sample);
}
