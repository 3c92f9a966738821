import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { bumpProblem } from "../../core/pipeline/constitution/check_constitution.ts";
import { parseConstitution } from "../../core/pipeline/constitution/constitution.ts";
import { readAnswers } from "../../core/pipeline/constitution/plan_answers.ts";
import { FMG, scenario } from "../harness.ts";
import { approvedInClient } from "./agent.ts";
import { approved, artifact, ask, reach, SHELL_PROJECT, SMALL_FEATURE, stubbed, team, writes } from "./team.ts";

const PATH = ".sdd/constitution.md";
const TEXT = "# Constitution\n\nVersion: 1.2.3\n\n## Principles\n\n### P1: Tests first\n\nNo code without a test.\n\n" +
  "### P2: No new dependency\n\nUse what is there.\n";
const planWith = (second) =>
  `# Plan\n\nAdd the notes.\n\n## Constitution\n\n- P1: complies. It has a test.\n- P2: ${second}\n`;
const reviewWith = (verdict) =>
  JSON.stringify({
    findings: [],
    principles: [{ id: "P1", verdict: "met", why: "Tested" }, { id: "p2", verdict, why: "It adds left-pad" }],
  });
const outline = (text) => {
  const { version, principles } = parseConstitution(text);
  return [version, ...principles.map(({ id, title }) => `${id} ${title}`)].join("; ");
};

Deno.test("a constitution is read in each of the forms that people write", () => {
  const forms = {
    "1.2.3; P1 Tests first; P2 No new dependency": TEXT,
    "2.0.1; P1 Sin red; P4 Datos locales": "<!--\nVersión: 1.0.0\n### Principio IX: viejo\n-->\n# Constitución\n\n" +
      "> **Versión:** 2.0.1 | **Ratificada:** ayer\n\n## Principios Fundamentales\n\n### Principio I: Sin red\nNunca.\n" +
      "### Principio IV: Datos locales\n\n## Convenciones\n\n### Nombres\n",
    "3.1.0; P1 Small; P2 Plain (NON-NEGOTIABLE)": "# Shop\n## Core Principles\n### I. Small\n#### Why\nIt is.\n" +
      "### II. Plain (NON-NEGOTIABLE)\n## Governance\nNode version 20.1.0\n\n**Version**: 3.1.0 | **Ratified**: 2026-01-01",
    "; P1 Keep it small; P2 Log nothing secret":
      "# Our principles\n\n1. **Keep it small**\n   - really\n2. Log nothing secret\n",
    "1.0.0; P1 One; P3 Three": "---\nversion: 1.0.0\n---\n## P1 - One\n\n## PRINCIPLE 3: Three\n",
    "1.2.3; P1 Tests first; P2 No new dependency; P3 Added": `${TEXT}\n### Added\n\nLater.`,
  };
  for (const [expected, text] of Object.entries(forms)) assert.equal(outline(text), expected);
  assert.throws(() => parseConstitution("# Constitution\n\nBe good."), /no principles/);
  assert.throws(() => parseConstitution(`${TEXT}### P2: Again`), /P2 is defined twice/);
  assert.throws(() => parseConstitution("### Principio I: [NOMBRE_1]"), /placeholder/);
});

Deno.test("how a constitution was saved changes nothing", async () => {
  const { principles, sha256 } = parseConstitution(TEXT);
  await fc.assert(
    fc.property(
      fc.constantFrom("\n", "\r\n", "\r", " \n", "\n\n", "\n<!-- a note -->\n"),
      fc.boolean(),
      (end, hasMark) => {
        const read = parseConstitution((hasMark ? "\ufeff" : "") + TEXT.replaceAll("\n", end));
        assert.deepEqual([read.principles, read.sha256, read.version], [principles, sha256, "1.2.3"]);
      },
    ),
    { seed: 7 },
  );
});

Deno.test("a plan's answer is read however it is laid out, and a denial is never taken for compliance", () => {
  const answerOf = (line) =>
    readAnswers(`## 3. Constitution check\n\n- P1: complies. Yes.\n${line}`, parseConstitution(TEXT))[1];
  const lines = {
    "- **P2** (No new dependency): **Exception** — it needs\n  left-pad": ["exception", "it needs left-pad"],
    "| P2 | No new dependency | ✅ Complies | None is added |": ["complies", "None is added"],
    "* p2: No aplica. Solo texto.": ["not applicable", "Solo texto."],
    "- P2: complies: exception for left-pad": ["exception", "for left-pad"],
  };
  for (const [line, expected] of Object.entries(lines)) {
    assert.deepEqual([answerOf(line).answer, answerOf(line).why], expected);
  }
  const refusals = {
    "": /does not answer for P2/,
    "## Risks\n- P2: complies. Yes.": /does not answer for P2/,
    "- P2: does not comply.": /must have the form/,
    "- P2: non-compliant. It adds one.": /must have the form/,
    "- P2: no cumple. Añade una.": /must have the form/,
    "- P2: exception.": /needs its reason/,
    "- P1: exception. Again.": /P1 twice/,
    "- P7: complies. Yes.": /has no P7/,
  };
  for (const [line, problem] of Object.entries(refusals)) assert.throws(() => answerOf(line), problem, line);
});

Deno.test("a version must rise by as much as the constitution has changed", () => {
  const least = (text, version) =>
    bumpProblem(parseConstitution(TEXT), parseConstitution(text.replace("1.2.3", version)))?.split(" ").at(-1);
  const [reworded, added, removed] = [`${TEXT}Always.`, `${TEXT}### P3: More`, TEXT.split("### P2")[0]];
  assert.deepEqual(
    [
      least(TEXT, "1.2.3"),
      least(reworded, "1.2.3"),
      least(reworded, "1.1.9"),
      least(added, "1.2.4"),
      least(removed, "1.3.0"),
    ],
    [undefined, "1.2.4", "1.2.4", "1.3.0", "2.0.0"],
  );
  assert.deepEqual([least(reworded, "1.2.10"), least(added, "2.0.0"), least(removed, "2.0.0")], [
    undefined,
    undefined,
    undefined,
  ]);
});

scenario(
  "a run gives it to every role, and the lean team's plan and review answer for each principle",
  async (sandbox) => {
    const repo = sandbox.repo({ ...SHELL_PROJECT, ".sdd/memoria/constitucion.md": TEXT });
    const { asked, requests } = await team(repo, {
      ...SMALL_FEATURE,
      "plan.md": [SMALL_FEATURE["plan.md"], planWith("complies. None is added.")],
      "review": [SMALL_FEATURE.review, reviewWith("broken"), reviewWith("met")],
      "F001": writes({ "T001.txt": "without left-pad\n" }),
    });
    await approved(repo);
    const feature = await reach("done", repo, "resume");
    assert.ok(requests.every(({ text }) => text.includes("No code without a test.")));
    assert.match(asked["plan.md"][1].text, /does not answer for P1, P2/);
    assert.match(asked.review[1].text, /no verdict on P1, P2/);
    assert.match(asked.F001[0].text, /breaks P2 of the constitution: It adds left-pad/);
    const { constitution, reviews } = JSON.parse(repo.read(artifact(feature, "verification.json")));
    assert.deepEqual([constitution.version, reviews[0].principles.map(({ verdict }) => verdict)], ["1.2.3", [
      "met",
      "met",
    ]]);
  },
);

scenario(
  "an exception waits for the operator, and so does a constitution that changes under a feature",
  async (sandbox) => {
    const script = { "plan.md": planWith("exception. It needs left-pad."), "review": reviewWith("broken") };
    const { repo, agent } = await approvedInClient(sandbox, script, { [PATH]: TEXT });
    assert.deepEqual((await agent.until("waiting")).exceptions, ["P2 (No new dependency): It needs left-pad."]);
    assert.match(repo.run("status").stdout, /Approving grants these exceptions[^]*P2 \(No new dependency\)/);
    repo.fmg("approve plan");
    await agent.until("reached", { until: "tasks" });
    const step = await agent.next({});
    repo.write({ [PATH]: null });
    assert.equal((await agent.answer(step)).status, "waiting");
    assert.match(repo.run("status").stdout, /The constitution has been removed/);
    repo.write({ [PATH]: TEXT.replaceAll("\n", "\r\n") });
    await agent.accept(step);
    await agent.until("done");
    assert.ok(agent.seen.every(({ instructions }) => instructions.includes("No code without a test.")));

    repo.write({ [PATH]: `${TEXT}\n### P3: Fast\n` });
    repo.refuses("INVALID_TRANSITION", "land 001");
    const { data, exit } = repo.json("constitution check");
    assert.match(
      `${exit} ${data.problems}`,
      /^1 .*P3 was added.*at least 1\.3\.0.*plan\.md: it does not answer for P3/,
    );
    assert.match((await agent.until("waiting")).next, /^The constitution has changed/);
    assert.match(repo.run("status").stdout, /has changed since.* Approving also confirms .*constitution\.md/);
    repo.fmg("approve spec");
    assert.match((await agent.answer(await agent.next({}), "No changes")).problem, /does not answer for P3/);
  },
);

scenario("the commands show and check it, a broken one stops the work, and the stub passes", async (sandbox) => {
  const repo = stubbed(sandbox);
  assert.match(repo.run("constitution show").stdout, /There is no constitution[^]*### P1: /);
  repo.refuses("NOT_FOUND", "constitution check");
  repo.write({ [PATH]: repo.fmg("constitution show").form });
  assert.match(repo.run("constitution check").stdout, /is valid: version 1\.0\.0, with 1 principle\./);
  await approved(repo);
  await reach("done", repo, "resume");
  assert.equal(repo.fmg("constitution check").plans[0].answers[0].answer, "not applicable");
  repo.write({ [PATH]: "# Rules\n" });
  assert.match((await ask(repo, "resume")).error.message, /constitution\.md: it has no principles/);
  repo.write({ [PATH]: null, "secret.md": TEXT });
  fs.symlinkSync("../secret.md", join(repo.path, PATH));
  assert.match(repo.refuses("INVALID_INPUT", "constitution show"), /symbolic link/);
});

scenario("the guard keeps subagents from the constitution, and every agent from removing a hook", (sandbox) => {
  const repo = sandbox.repo({ [PATH]: TEXT, ".sdd/hooks/before_code.sh": "true\n" });
  function isDenied(command, agent_type) {
    const input = JSON.stringify({ cwd: repo.path, tool_name: "Bash", tool_input: { command }, agent_type });
    return repo.exec(FMG, ["hook", "pre-tool", "--client", "claude"], { input }).stdout.includes("operator-only");
  }
  const amend = `echo more >> ${PATH}`;
  assert.deepEqual([isDenied(amend, "fmg-backend"), isDenied(`rm ${PATH}`, "tester"), isDenied(amend)], [
    true,
    true,
    false,
  ]);
  const ofHooks = [
    "rm .sdd/hooks/before_code.sh",
    "rm -r .sdd/hooks",
    "mv .sdd/hooks/*.sh x",
    "echo true > .sdd/hooks/after_code.sh",
  ];
  assert.deepEqual(ofHooks.map((command) => isDenied(command)), [true, true, true, false]);
});
