// The commands here are arguments to `fmg guard explain`, which is started without a shell and runs nothing.
import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { scenario } from "../../harness.ts";

const CONFIG = ".sdd/sdd.config.yaml";

function verdicts(repo, ...questions) {
  return questions.map((args) => repo.json("guard explain", ...[args].flat()).data.denial?.rule ?? "pass");
}

scenario("explain gives the rule, the reason and a way on, and needs no ledger", (sandbox) => {
  const repo = sandbox.repo();
  assert.deepEqual(repo.run("guard explain", "git push -f"), {
    code: 1,
    stdout: 'Denied by protected-branch: This force-pushes the protected branch "main", which can erase other ' +
      'people\'s commits.\nInstead: Push to a branch of your own, as in "git push origin HEAD:my-branch", or undo ' +
      'with "git revert".\n',
    stderr: "",
  });
  assert.deepEqual(repo.fmg("guard explain", "git push"), { verdict: "pass", denial: null });
  assert.deepEqual(
    verdicts(repo, ["--read", ".env"], ["--write", "a.ts"], ["--write", "a.ts", "--role", "reviewer"]),
    ["secret-file", "pass", "read-only-role"],
  );
  assert.match(repo.refuses("INVALID_INPUT", "guard explain"), /give one of/);
  assert.match(repo.refuses("INVALID_INPUT", "guard explain ls --read a"), /give one of/);
  assert.equal(repo.exec("test", ["-e", ".git/fmg"]).code, 1);
});

scenario("settings that tighten the guard act at once", (sandbox) => {
  const repo = sandbox.repo({
    [CONFIG]: `guard:
  denied_commands: [terraform destroy]
  protected_files: [db/migrations/, "*.lock"]
  secret_files: ["*.license"]
`,
  });
  assert.deepEqual(
    verdicts(
      repo,
      "cd infra && sudo terraform -chdir=a destroy",
      ["--write", "db/migrations/1.sql"],
      "rm -r db",
      "echo >> web/yarn.lock",
      "cat app/acme.license",
      "terraform plan; echo terraform destroy; cat db/migrations/1.sql",
    ),
    ["project-rule", "project-rule", "project-rule", "project-rule", "secret-file", "pass"],
  );
});

scenario("settings that weaken the guard wait for trust", (sandbox) => {
  const repo = sandbox.repo({
    [CONFIG]: `guard:
  rules: { discard-work: off }
  protected_branches: [live]
  read_only_roles: []
  not_secret_files: [.env.test]
  scratch_folders: [~/.cache]
`,
  });
  const questions = [
    "git reset --hard",
    "git push -f origin main",
    ["--role", "reviewer", "touch a"],
    "cat .env.test",
    "rm -r ~/.cache/pip",
    "git push -f origin live",
    "git reset --hard; cat .env",
  ];
  assert.deepEqual(
    verdicts(repo, ...questions),
    ["discard-work", "protected-branch", "read-only-role", "secret-file", "delete-outside", "pass", "discard-work"],
  );
  repo.fmg("trust");
  assert.deepEqual(verdicts(repo, ...questions), [...Array(5).fill("pass"), "protected-branch", "secret-file"]);
});

scenario("a broken config leaves the default guard working", (sandbox) => {
  const repo = sandbox.repo({ [CONFIG]: "guard: [unclosed\n" });
  assert.deepEqual(verdicts(repo, "git clean -fd", "npm test"), ["discard-work", "pass"]);
  assert.match(repo.run("guard explain ls").stderr, /^warning: .*sdd\.config\.yaml:\d+: /);
});

scenario("every hook file that setup writes is guarded", (sandbox) => {
  const repo = sandbox.repo();
  repo.fmg("init");
  for (const client of ["claude", "codex", "cursor", "gemini", "opencode"]) repo.fmg("setup", client);
  const files = fs.readdirSync(sandbox.path, { recursive: true }).map((name) => join(sandbox.path, name))
    .filter((path) => /\.js(on)?$/.test(path) && !path.includes("/.git/"))
    .filter((path) => fs.readFileSync(path, "utf8").includes("pre-tool"));
  assert.equal(files.length, 5, files.join(" "));
  for (const file of files) {
    const questions = [`rm ${file}`, `rm -r ${dirname(file)}`, ["--write", file, "--text", '{"a": 1}'], [
      "--read",
      file,
    ]];
    const folderRule = file.startsWith(repo.path) ? "hooks" : "delete-outside";
    assert.deepEqual(verdicts(repo, ...questions), ["hooks", folderRule, "hooks", "pass"], file);
  }
});

scenario("a checkout in the temp folder keeps its secrets, and a scratch folder there has none", (sandbox) => {
  const repo = sandbox.repo(), other = sandbox.repo(undefined, "tmp/other");
  const verdict = (folder) => repo.run("guard explain", `echo A=1 > ${folder}/.env`).stdout;
  for (const folder of [other.path, `${other.path}/new/api`]) assert.match(verdict(folder), /^Denied by secret-file/);
  assert.match(verdict(`${sandbox.env.TMPDIR}/scratch`), /^Passes/);
});
