import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { scenario } from "../../harness.ts";
import { FAKES, guardIn } from "./cases.ts";

async function expectVerdicts(guard, table) {
  assert.deepEqual(await guard.mistakes(Object.entries(table)), []);
}

scenario("links are followed as far as the command would follow them", async (sandbox) => {
  const repo = sandbox.repo({ ".env": "A=1\n" }), store = sandbox.folder("home/store");
  fs.symlinkSync(store.path, join(repo.path, "cache"));
  fs.symlinkSync(".env", join(repo.path, "settings.txt"));
  fs.symlinkSync(".git", join(repo.path, "meta"));
  const guard = await guardIn(repo);
  await expectVerdicts(guard, {
    "rm -rf cache": "pass",
    "rm -rf cache/": "delete-outside",
    "rm -rf cache/*": "delete-outside",
    "cd cache && rm -rf old": "delete-outside",
    "cat settings.txt": "secret-file",
    "rm settings.txt": "pass",
  });
  assert.equal(await guard.write("meta/fmg/trust.json", "{}"), "fmg-state");
});

scenario("a scratch folder may go, unless it holds HOME or a repository", async (sandbox) => {
  const repo = sandbox.repo(), home = sandbox.folder("tmp/account/me").path;
  sandbox.folder("tmp/plain").write({ "a/b.txt": "" });
  sandbox.repo(undefined, "tmp/clones/one");
  repo.git("worktree", "add", "-q", join(sandbox.env.TMPDIR, "other"));
  await expectVerdicts(await guardIn(repo, { env: { HOME: home } }), {
    "rm -rf $TMPDIR/plain $TMPDIR/pl* $TMPDIR/clones/one/build": "pass",
    "rm -rf $TMPDIR/account": "delete-outside",
    "rm -rf $TMPDIR/account/me/notes": "delete-outside",
    "rm -rf $TMPDIR/clones": "delete-outside",
    "rm -rf $TMPDIR/cl*": "delete-outside",
    "rm -rf $TMPDIR/other/src": "delete-outside",
  });
});

scenario("each worktree is its own agent's, and the state is shared", async (sandbox) => {
  const repo = sandbox.repo(), topic = repo.worktree("topic");
  repo.git("worktree", "add", "-q", ".trees/inner");
  await expectVerdicts(await guardIn(topic), {
    "rm -rf src": "pass",
    "git push --force": "pass",
    [`git -C ${repo.path} push --force`]: "protected-branch",
    [`rm -rf ${repo.path}/src`]: "delete-outside",
    [`echo {} > ${repo.path}/.git/fmg/checks.json`]: "fmg-state",
    'rm "$(git rev-parse --git-common-dir)"/fmg/token': "fmg-state",
    "rm .git": "delete-repository",
    "echo '# mine' >> .sdd/sdd.config.yaml": "pass",
  });
  await expectVerdicts(await guardIn(repo), {
    "git push --force": "protected-branch",
    "rm -rf .trees": "delete-repository",
    "rm -rf .trees/inner/dist": "pass",
    "git worktree remove --force ../topic": "discard-work",
    "git worktree remove ../topic": "pass",
  });
});

scenario("HOME is never the project, with or without a repository", async (sandbox) => {
  const table = { "rm -rf photos": "delete-outside", "git reset --hard": "discard-work", "ls": "pass" };
  await expectVerdicts(await guardIn(sandbox.folder("home")), table);
  await expectVerdicts(await guardIn(sandbox.repo(undefined, "home")), table);
  await expectVerdicts(await guardIn(sandbox.folder("home/notes")), {
    "rm -rf old": "pass",
    "rm -rf ../photos": "delete-outside",
  });
});

scenario("what a file holds decides where its name leaves doubt", async (sandbox) => {
  const repo = sandbox.repo({
    ".env": "A=1\n",
    "tls/site.pem": "-----BEGIN CERTIFICATE-----\n",
    "tls/chain.pem": FAKES["private-key"],
    ".npmrc": "save-exact=true\n//example.invalid/:_authToken=${NPM_TOKEN}\n",
    "app/.npmrc": "//example.invalid/:_authToken=abc\n",
    ".envrc": "use flake\n",
    "py/.env/bin/activate": "",
  });
  const guard = await guardIn(repo);
  await expectVerdicts(guard, {
    "cat tls/site.pem .npmrc .envrc": "pass",
    "cat tls/chain.pem": "secret-file",
    "cat tls/*": "secret-file",
    "cat app/.npmrc": "secret-file",
    "rm -rf py/.env": "pass",
    "cp .env.example .env": "secret-file",
    "vercel env pull .env": "secret-file",
    "ssh-keygen -t ed25519 -f tls/chain.pem": "secret-file",
    "ssh-keygen -t ed25519 -f tls/new.pem; ssh-keygen -lf tls/chain.pem": "pass",
    "cp -n .env.example .env": "pass",
  });
  assert.deepEqual([await guard.read(".", "*.ts"), await guard.read(".", ".env*")], ["pass", "secret-file"]);
  assert.equal(await guard.read("~/.ssh"), "secret-file");
});

scenario("a credential that the file already holds does not block other edits", async (sandbox) => {
  const line = `const token = "${FAKES["github-token"]}";\n`, guard = await guardIn(sandbox.repo({ "old.ts": line }));
  assert.equal(await guard.write("old.ts", `${line}run();\n`), "pass");
  assert.equal(await guard.write("old.ts", "const token = process.env.TOKEN;\n", line), "pass");
  assert.equal(await guard.write("new.ts", line), "credential");
});

scenario("no denial quotes a credential or the environment's values", async (sandbox) => {
  const guard = await guardIn(sandbox.repo(), { env: { API_PASSWORD: "opensesame" } });
  for (const command of [`rm -rf /srv/${FAKES["github-token"]}`, "rm -rf /srv/$API_PASSWORD"]) {
    const { reason } = await guard.judge({ kind: "shell", command });
    assert.match(reason, /^This deletes "\/srv\/(\[redacted\]|…)"/);
  }
});

scenario("read-only roles change nothing but scratch files", async (sandbox) => {
  const repo = sandbox.repo();
  repo.git("worktree", "add", "-q", join(sandbox.env.TMPDIR, "linked"));
  for (const role of ["reviewer", "Revisor", "crítico", "fmg:architect", "diseñador-api"]) {
    assert.equal(await (await guardIn(repo, { role })).write("src/a.ts", "x"), "read-only-role", role);
  }
  assert.equal(await (await guardIn(repo, { role: "backend" })).write("src/a.ts", "x"), "pass");
  await expectVerdicts(await guardIn(repo, { role: "reviewer" }), {
    "git diff main | head; git stash list; git branch -a; git merge-base a b; npm test 2>/dev/null": "pass",
    "git log > $TMPDIR/log.txt": "pass",
    "echo x > src/a.ts": "read-only-role",
    "sed -i s/a/b/ README.md": "read-only-role",
    "rm README.md": "read-only-role",
    "git commit -am x": "read-only-role",
    "git stash": "read-only-role",
    "npm install left-pad": "read-only-role",
    "npx prettier --write .": "read-only-role",
    "gh pr checkout 12": "read-only-role",
    "git tag v1.2.0": "read-only-role",
    "unzip -o fix.zip": "read-only-role",
    "npm run lint -- --fix": "read-only-role",
    "pip install requests": "read-only-role",
    "git tag --contains abc; git apply --stat a.patch; unzip -l a.zip; isort -c .; npm run format:check": "pass",
    "go mod tidy": "read-only-role",
    "npm audit fix": "read-only-role",
    "uv run black src": "read-only-role",
    "terraform fmt -recursive": "read-only-role",
    "black --check .; ruff format --diff; cargo fmt -- --check; go vet ./...; npm audit; rubocop --format json": "pass",
    "cd $TMPDIR/clone && git checkout v2 && npm install left-pad": "pass",
    "cd $TMPDIR/clone && git push": "read-only-role",
    "cd $TMPDIR/linked && git commit -am x": "read-only-role",
  });
});

scenario("a client's other settings may change, but not fmg's hooks", async (sandbox) => {
  const hook = { hooks: [{ type: "command", command: "/opt/fmg hook pre-tool --client claude" }] };
  const settings = { model: "small", hooks: { PreToolUse: [hook] } }, file = ".claude/settings.local.json";
  const repo = sandbox.repo({ [file]: JSON.stringify(settings), ".gemini/settings.json": "{}" });
  const moved = sandbox.folder("home/codex").write({ "hooks.json": JSON.stringify(settings) });
  const guard = await guardIn(repo, { env: { CODEX_HOME: moved.path } });
  const rewritten = (change) => guard.write(file, JSON.stringify({ ...settings, ...change }, null, 2));
  assert.equal(await rewritten({ model: "large" }), "pass");
  assert.equal(await guard.write(file, undefined, '"model":"small",'), "pass");
  assert.equal(await rewritten({ hooks: {} }), "hooks");
  assert.equal(await rewritten({ disableAllHooks: true }), "hooks");
  assert.equal(await rewritten({ hooks: { PreToolUse: [{ ...hook, matcher: "Nothing" }] } }), "hooks");
  assert.equal(await guard.write(file, "Later", "PreToolUse"), "hooks");
  assert.equal(await guard.write(file, "true || /opt", "/opt"), "hooks");
  assert.equal(await guard.write(file, ",,", ","), "hooks");
  await expectVerdicts(guard, {
    "rm -rf .claude": "hooks",
    [`jq 'del(.hooks)' ${file} > t && mv t ${file}`]: "hooks",
    "rm $CODEX_HOME/hooks.json": "hooks",
    "rm -rf .gemini .claude/skills/old": "pass",
  });
});

scenario("a command past a limit is denied, and a long one within it is judged", async (sandbox) => {
  const guard = await guardIn(sandbox.repo()), document = "Never run rm -rf ~ here.\n".repeat(40_000);
  assert.equal(await guard.shell(`cat > a.md <<'EOF'\n${document}EOF`), "pass");
  assert.equal(await guard.shell(`cat > a.md <<'EOF'\n${document}EOF\ngit reset --hard`), "discard-work");
  const excessive = [
    `echo ${"a".repeat(3 << 20)}`,
    `echo ${"$(".repeat(5000)}ls${")".repeat(5000)}`,
    `${"( ".repeat(5000)}ls${" )".repeat(5000)}`,
    `${"eval ".repeat(5000)}ls`,
    `a=xx; ${"a=$a$a; ".repeat(60)}`,
    `python3 -c "a = 'xx'; ${"a = a + a; ".repeat(60)}"`,
    `python3 -c "a = 'xx'; ${"a += a; ".repeat(60)}"`,
    `echo ${"{a,b}".repeat(40)}`,
    `${"for x in a b c d; do ".repeat(20)}ls${"; done".repeat(20)}`,
    `cat ${"<<a ".repeat(100_000)}`,
    "echo 'sh a.sh' > a.sh; sh a.sh",
  ];
  for (const command of excessive) assert.equal(await guard.shell(command), "unreadable", command.slice(0, 40));
});
