import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { scenario } from "../../harness.ts";
import { approved, artifact, reach, SHELL_PROJECT, SMALL_FEATURE, task, team } from "../../pipeline/team.ts";

const CONFIG = ".sdd/sdd.config.yaml",
  LEAN = ["architect", "data-advisor", "api-designer", "backend", "frontend", "tester"];

const role = (fields, prompt = "Mind the details.") => `---\n${fields}\n---\n\n${prompt}\n`;
const active = (repo) => repo.fmg("team list").filter(({ active }) => active).map(({ name }) => name);
const standIns = (repo) =>
  Object.fromEntries(repo.fmg("team list").flatMap(({ name, stand_in }) => stand_in ? [[name, stand_in]] : []));
const verdict = (repo, ...args) => repo.json("guard explain", ...args).data.denial?.rule ?? "pass";

scenario("the lean team is six roles on sonnet, and the nearest active role stands in", (sandbox) => {
  const repo = sandbox.repo(), all = repo.fmg("team list");
  assert.deepEqual([all.length, active(repo)], [14, LEAN]);
  assert.deepEqual(new Set(all.filter(({ active }) => active).map(({ model }) => model)), new Set(["sonnet"]));
  assert.deepEqual(standIns(repo), {
    "researcher": "architect",
    "product-designer": "architect",
    "ops": "backend",
    "docs-writer": "backend",
  });
  repo.write({ [CONFIG]: "preset: startup\nroles: {backend: {active: false}, architect: {active: false}}" });
  assert.deepEqual(standIns(repo), { "architect": "stack-designer", "backend": "ops", "docs-writer": "frontend" });
  assert.match(repo.run("team show Revisor").stdout, /^reviewer: .*\n[^]*\nYou are the reviewer.*\n\n- For each/);
  repo.write({ [CONFIG]: "agentes: {Memoria: {activo: false}}", ".sdd/constitution.md": "# Rules" });
  repo.write({ ".sdd/roles/memoria.md": role("kind: builder") });
  assert.deepEqual([standIns(repo).reviewer, standIns(repo).memoria], ["architect", "backend"]);
  assert.match(repo.refuses("NOT_FOUND", "team show boss"), /architect, data-advisor/);
});

scenario("a preset is chosen at init, and the mode takes roles away", (sandbox) => {
  const repo = sandbox.repo();
  assert.match(repo.refuses("INVALID_INPUT", "init --preset huge"), /lean.*startup.*enterprise/);
  assert.ok(!fs.existsSync(join(repo.path, ".sdd")));
  repo.write({ [CONFIG]: "# ours\nsesion:\n  modo: normal\n" });
  assert.match(repo.fmg("config set sesion.modo rápido").warnings[0], /"fast" only turns off critic, which/);
  repo.fmg("config set mode normal");
  repo.fmg("init --preset Enterprise");
  const all = active(repo), missing = () => all.filter((name) => !active(repo).includes(name));
  assert.equal(all.length, 14);
  repo.fmg("config set mode rápido");
  assert.deepEqual(missing(), ["critic"]);
  repo.fmg("config set sesion.modo prototipo");
  assert.deepEqual(missing(), ["security", "critic"]);
  assert.equal(repo.read(CONFIG), "# ours\nsesion:\n  modo: prototype\npreset: enterprise\n");
});

scenario("a role file reads alike however it was saved", (sandbox) => {
  const repo = sandbox.repo(), prompt = "Check labels.\n\nAnd contrast.";
  const clean = role("description: Audits access\nkind: reviewer\nmodel: opus\ntools: read, search", prompt);
  const forms = [
    ["a11y-audit.md", clean],
    ["a11y-audit.md", clean.replaceAll(": ", ":\xa0")],
    ["A11y_Audit.MD", `\uFEFF${clean.replaceAll("\n", "\r\n")}`],
    ["a11y-audit.md", clean.replaceAll("\n", "\r")],
    ["a11y-audit.md", `\n\n${clean.replaceAll("\n", "  \n\n")}`],
    [
      "a11y-audit.md",
      role("# ours\nDescription: Audits access\nKIND: Reviewer\nModel: OPUS\nTools: [Read, Grep, Glob]", prompt),
    ],
    [
      "a11y-audit.md",
      role(
        "name: a11y-audit\ndescripción: Audits access\nkind: reviewer\nmodelo: opus\nherramientas:\n- search\n- read",
        prompt,
      ),
    ],
  ];
  for (const [file, text] of forms) {
    const { path: _path, ...shown } = repo.write({ [`.sdd/roles/${file}`]: text }).fmg("team show a11y-audit");
    assert.deepEqual(shown, {
      ...{ name: "a11y-audit", job: "Audits access", kind: "reviewer", tier: "opus", model: "opus", prompt },
      ...{ tools: ["read", "search"], active: true, origin: "custom", stand_in: null },
    }, text);
    repo.write({ ".sdd/roles": null });
  }
});

scenario(
  "a role file that cannot act is refused with the cause, and none gives a reader the right to edit",
  (sandbox) => {
    const repo = sandbox.repo();
    for (
      const [name, text, why] of [
        ["reviewer", role("tools: read, edit"), /cannot give the edit tool to the built-in role "reviewer"/],
        ["Revisor", role("kind: builder"), /cannot change the kind/],
        ["product-designer", role("tools: Read, Bash"), /cannot give the shell tool/],
        ["mine", role("kind: reviewer\ntools: Read, Write"), /only a builder may have the edit tool/],
        ["mine", role("kind: builder\ntools: read"), /needs the edit tool/],
        ["mine", role("tools: read, teleport"), /"tools.1" must be one of/],
        ["mine", role("hooks: {Stop: x}"), /"hooks" is not a known field. Use description/],
        ["mine", role("kind: builder\ndescription: a: b"), /mine.md:3: /],
        ["mine", role("kind: builder\nKind: reviewer"), /set twice/],
        ["mine", role("name: other"), /says "name: other"/],
        ["mine", "---\nkind: builder\nBuild.", /closing "---"/],
        ["mine", `# Mine\n${role("kind: builder")}`, /must come first/],
        ["mine", role("kind: builder", ""), /no prompt/],
        ["mine", role("skills: absent"), /no skill .sdd\/skills\/absent/],
        ["mine", Buffer.from(role("kind: builder"), "utf16le"), /UTF-8/],
        ["9 lives!", "Purr.", /a name is/],
      ]
    ) {
      assert.match(repo.write({ [`.sdd/roles/${name}.md`]: text }).refuses("INVALID_INPUT", "team list"), why);
      assert.equal(verdict(repo, "--write", "a.ts", "--role", `fmg-${name}`), "read-only-role", `${text}`);
      repo.write({ ".sdd/roles": null });
    }
    sandbox.folder("repo/.sdd/roles");
    fs.symlinkSync(join(repo.path, "README.md"), join(repo.path, ".sdd/roles/mine.md"));
    assert.match(repo.refuses("INVALID_INPUT", "team list"), /symbolic link/);
  },
);

scenario("the guard holds custom readers to reading, and keeps the team the operator's", (sandbox) => {
  const repo = sandbox.repo({ ".sdd/roles/audit.md": "Audit.", ".sdd/roles/mobile.md": role("kind: builder") });
  const writes = (name) => [["--write", "a.ts"], ["touch a.ts"]].map((call) => verdict(repo, ...call, "--role", name));
  for (const name of ["audit", "fmg-audit", "fmg-product-designer", "fmg-architect"]) {
    assert.deepEqual(writes(name), ["read-only-role", "read-only-role"], name);
  }
  for (const name of ["fmg-mobile", "fmg-backend", "general-purpose"]) assert.deepEqual(writes(name), ["pass", "pass"]);
  assert.equal(verdict(repo, "git log", "--role", "fmg-audit"), "pass");
  for (
    const call of [
      "echo x > .sdd/roles/reviewer.md",
      "rm -r .sdd/roles",
      "fmg team new x",
      "fmg init --preset lean",
      "fmg setup --force",
    ]
  ) {
    assert.equal(verdict(repo, call), "operator-only", call);
  }
  for (const call of ["cat .sdd/roles/audit.md", "fmg team list", "fmg init"]) {
    assert.equal(verdict(repo, call), "pass");
  }
});

scenario("team new writes files that act at once, and the config outranks them", (sandbox) => {
  const repo = sandbox.repo(), shown = (name) => repo.fmg(`team show ${name}`);
  assert.match(repo.refuses("INVALID_INPUT", "config set roles.mobile.active false"), /no file .sdd\/roles\/mobile.md/);
  assert.equal(repo.fmg("team new Mobile").path, join(repo.path, ".sdd/roles/mobile.md"));
  assert.deepEqual([shown("mobile").kind, active(repo)], ["builder", [...LEAN, "mobile"]]);
  repo.fmg("config set roles.mobile.active false");
  repo.fmg("config set roles.mobile.model haiku");
  assert.deepEqual([shown("mobile").stand_in, shown("mobile").model], ["backend", "haiku"]);
  assert.equal(repo.fmg("config validate").valid, true);

  const before = shown("reviewer");
  repo.fmg("team new revisor");
  assert.deepEqual({ ...shown("reviewer"), path: null }, { ...before, origin: "overridden" });
  repo.write({ "draft.md": "Check: labels.\n" }).fmg(
    "team new a11y --kind reviewer --from draft.md --description",
    'A "b": c',
  );
  assert.deepEqual([shown("a11y").job, shown("a11y").prompt, shown("a11y").kind], [
    'A "b": c',
    "Check: labels.",
    "reviewer",
  ]);
  repo.fmg("team new triage --kind command");
  repo.fmg("team new sql --kind skill");
  assert.equal(repo.fmg("team commands").at(-1).name, "/sdd.triage");

  repo.refuses("ALREADY_EXISTS", "team new MOBILE");
  for (const line of ["../up", "critic --kind builder", "readme"]) repo.refuses("INVALID_INPUT", `team new ${line}`);
  assert.deepEqual(fs.readdirSync(join(repo.path, ".sdd/roles")).sort(), ["a11y.md", "mobile.md", "reviewer.md"]);
  repo.write({ ".sdd/roles/mobile.md": null });
  assert.match(repo.json("config validate").data.problems[0].message, /roles.mobile.active" is not a setting/);
});

scenario("the runner gives a custom builder its task, and consults a custom adviser and reviewer", async (sandbox) => {
  const repo = sandbox.repo({
    ...SHELL_PROJECT,
    ".sdd/roles/mobile.md": role(
      "description: Builds the app\nkind: builder\nmodel: haiku\nskills: [Swift]",
      "I am MOBILE.",
    ),
    ".sdd/roles/legal.md": "I am LEGAL.",
    ".sdd/roles/a11y.md": role("kind: reviewer", "I am A11Y."),
    ".sdd/roles/architect.md": "I am OUR ARCHITECT.",
    ".sdd/skills/swift/SKILL.md": role("description: Swift", "Prefer STRUCTS."),
  });
  const tasks = task("T001", { criteria: "AC-001" });
  const { asked } = await team(repo, {
    ...SMALL_FEATURE,
    "tasks.md": [tasks.replace("backend", "legal"), tasks.replace("backend", "Mobile")],
  });
  const feature = await approved(repo), done = await reach("done", repo, "resume");
  assert.equal(done.tasks[0].role, "mobile");
  assert.match(asked["discovery.md"][0].text, /OUR ARCHITECT.*stand in for the role \\"researcher/);
  assert.match(asked.advice[0].text, /I am LEGAL/);
  assert.match(asked["plan.md"][0].text, /From the legal:/);
  assert.match(asked["tasks.md"][1].text, /- mobile: Builds the app.*legal\\" is not a role that builds/);
  assert.match(asked.T001[0].text, /^(?=.*haiku)(?=.*I am MOBILE)(?=.*Prefer STRUCTS)/);
  assert.match(asked.review[0].text, /^(?!.*write_file).*I am A11Y/);
  assert.deepEqual(JSON.parse(repo.read(artifact(feature, "verification.json"))).reviews.map(({ role }) => role), [
    "a11y",
  ]);
});

scenario("in Spanish every job is told so, and Spanish artifacts are read and revised", async (sandbox) => {
  const repo = sandbox.repo(SHELL_PROJECT);
  const spec =
    "# Notas\n\n## Criterios de aceptación\n\n- AC-001: Hay notas.\n- CA-002: Hay guion. Verificar: `test -f run.sh`\n\n" +
    "## Comprobaciones\n\n- test: `sh run.sh`";
  const tasks = "## Tarea T001: Las notas\n\n- Rol: desarrollador-backend\n- Tamaño: pequeño\n- Depende de: ninguno\n" +
    "- Ámbitos: file:T001.txt=add\n- Criterios: AC-001 y CA-002\n\nHazlo.";
  const { asked, requests } = await team(repo, {
    ...SMALL_FEATURE,
    "ir.json": JSON.stringify({ ...JSON.parse(SMALL_FEATURE["ir.json"]), assumptions: ["Un solo usuario."] }),
    "spec.md": spec,
    "plan.md": ["# Plan\n\nAñadir las notas.", "Sin cambios."],
    "tasks.md": [tasks, "Sin cambios"],
  }, { config: { idioma: "español" } });
  const feature = await approved(repo), file = (name) => repo.read(artifact(feature, name));
  assert.deepEqual(feature.criteria[1].command, ["test", "-f", "run.sh"]);
  assert.match(file("spec.md"), /## Supuestos\n\n- Un solo usuario/);
  await reach("done", repo, "resume");
  assert.ok(
    requests.every(({ text }) => text.includes("Write every artifact, and whatever you say to its people, in Spanish")),
  );

  repo.write({ [artifact(feature, "spec.md")]: file("spec.md").replace(/- CA-002.*\n/, "") }).fmg("approve spec");
  assert.match(repo.fmg("step next").instructions, /in Spanish/);
  await repo.start("resume").done;
  assert.deepEqual([asked["plan.md"].length, file("plan.md")], [2, "# Plan\n\nAñadir las notas.\n"]);
  assert.match(file("tasks.md"), /^# Tareas\n[^]*- Depende de: ninguno\n- Ámbitos: .*\n- Criterios: AC-001\n/);
});
