import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { FMG, scenario } from "../../../harness.ts";
import { everything, SHOP } from "../speakers.ts";

const GEMINI = ".gemini/settings.json", SKILL = ".claude/skills/fmg/SKILL.md";

function begin(sandbox, files = SHOP) {
  return { repo: sandbox.repo(files), home: sandbox.folder("home") };
}

scenario("one failing client changes none of its files, and does not stop the rest", (sandbox) => {
  const { repo, home } = begin(sandbox);
  home.write({
    [GEMINI]: '{\n  "a": 1\n  "b": 2\n}',
    ".codex/hooks.json": "{}",
    ".cursor/mcp.json": '{"mcpServers":[]}',
  });
  fs.chmodSync(join(home.path, ".codex/hooks.json"), 0o444);
  const { ok, exit, error, data } = repo.json("setup all");
  assert.deepEqual([ok, exit, error.code], [false, 1, "STORE_UNWRITABLE"]);
  assert.deepEqual(Object.keys(data), ["repository", "database", "token_file", "dry_run", "clients", "next_step"]);
  assert.deepEqual(data.clients.map(({ client, mcp_configured }) => [client, mcp_configured]), [
    ["claude", true],
    ["codex", false],
    ["cursor", false],
    ["gemini", false],
    ["opencode", true],
  ]);
  assert.match(data.clients[2].error, /"mcpServers" on line 1 must be an object/);
  assert.match(data.clients[3].error, /settings.json": line 3 is not JSON/);
  assert.deepEqual(fs.readdirSync(join(home.path, ".codex")), ["hooks.json"]);
  assert.match(repo.run("setup all").stdout, /Claude Code\n.*unchanged.*Codex\n {2}Failed: .*read-only/s);
});

scenario("a file that cannot be edited safely is refused with the cause", (sandbox) => {
  const { repo, home } = begin(sandbox), file = ".codex/config.toml";
  const causes = [
    [Buffer.from("\uFEFFa = 1", "utf16le"), /not UTF-8/],
    [Buffer.from("# caf\xe9", "latin1"), /not UTF-8/],
    ["a = 1\nb = ?\n", /line 2 is not TOML/],
    ['mcp_servers = { other = { command = "x" } }', /takes no further table/],
    ['[mcp_servers]\nfmg = { command = "x" }', /not written as one \[mcp_servers.fmg\] table/],
  ];
  for (const [content, cause] of causes) {
    const before = (home.write({ [file]: content }), everything(sandbox));
    assert.match(repo.json("setup codex --force").error.message, cause);
    assert.deepEqual(everything(sandbox), before);
  }
  assert.match(sandbox.folder("plain").refuses("NOT_A_REPOSITORY", "setup"), /Cannot set up a client/);
  assert.match(repo.refuses("INVALID_INPUT", "setup vim"), /claude/);
});

scenario("what was edited changes only by force, and what was displaced comes back", (sandbox) => {
  const { repo, home } = begin(sandbox);
  home.write({
    ".codex/config.toml": '[mcp_servers.fmg]\ncommand = "mine" # old\n[mcp_servers.fmg.env]\nA = "1"\n[t]\n',
  });
  const before = everything(sandbox);
  assert.match(repo.refuses("ALREADY_EXISTS", "setup codex"), /differs from what setup would write/);
  assert.equal(repo.fmg("setup codex --skip-mcp").clients[0].mcp, null);
  assert.equal(repo.fmg("setup codex --force").clients[0].mcp.status, "updated");

  repo.fmg("setup claude");
  const edit = () => repo.write({ [SKILL]: `${repo.read(SKILL)}Mine.\n` });
  edit();
  for (const flag of ["", "--remove"]) {
    assert.match(repo.refuses("ALREADY_EXISTS", `setup claude ${flag}`), /was edited/);
  }
  assert.equal(repo.fmg("setup claude --force").clients[0].skill.status, "updated");
  edit();
  repo.fmg("setup --remove --force");
  assert.deepEqual(everything(sandbox), before);
});

scenario("settings that are added after setup survive it, and its removal", (sandbox) => {
  const { repo, home } = begin(sandbox), mine = { hooks: [{ type: "command", command: "mine" }] };
  repo.fmg("setup all");
  const settings = JSON.parse(home.read(GEMINI));
  settings.hooks.AfterTool.push(mine);
  home.write({ [GEMINI]: JSON.stringify({ theme: "dark", ...settings }, null, 4) });
  home.write({
    ".codex/config.toml": `${home.read(".codex/config.toml")}\n[projects."/a"]\ntrust_level = "trusted"\n`,
  });
  assert.ok(
    repo.fmg("setup all").clients.every(({ mcp, hooks }) =>
      [mcp.status, hooks.status].join() === "unchanged,unchanged"
    ),
  );
  repo.fmg("setup --remove");
  assert.equal(home.read(GEMINI), JSON.stringify({ theme: "dark", hooks: { AfterTool: [mine] } }, null, 4));
  assert.equal(home.read(".codex/config.toml"), '[projects."/a"]\ntrust_level = "trusted"\n');
});

scenario("links, empty files, empty folders and the clients' own variables are respected", (sandbox) => {
  const { repo, home } = begin(sandbox);
  home.write({ "dotfiles/gemini.json": "", ".cursor/mcp.json": "// later", ".config/opencode/opencode.jsonc": "{ }" });
  for (const folder of ["home/.gemini", "codex", "repo/.claude"]) sandbox.folder(folder);
  fs.symlinkSync("../dotfiles/gemini.json", join(home.path, GEMINI));
  Object.assign(sandbox.env, {
    CODEX_HOME: join(sandbox.path, "codex"),
    CLAUDE_CONFIG_DIR: join(sandbox.path, "claude"),
  });
  const before = everything(sandbox);
  assert.deepEqual(repo.fmg("setup all").clients.map(({ mcp }) => mcp.path.slice(sandbox.path.length + 1)), [
    "claude/.claude.json",
    "codex/config.toml",
    "home/.cursor/mcp.json",
    "home/dotfiles/gemini.json",
    "home/.config/opencode/opencode.jsonc",
  ]);
  delete sandbox.env.CODEX_HOME;
  for (const client of ["codex", "claude", "opencode", "cursor", "gemini"]) repo.fmg(`setup ${client} --remove`);
  assert.deepEqual(everything(sandbox), before);
});

scenario("tracked files are never changed, nor is a tracked link followed out of the checkout", (sandbox) => {
  const { repo, home } = begin(sandbox, { ".claude/settings.local.json": "{}\n", [SKILL]: "The team's.\n" });
  fs.symlinkSync(sandbox.folder("elsewhere").path, join(repo.path, ".agents"));
  repo.commit();
  const [claude, codex] = repo.fmg("setup all").clients;
  assert.deepEqual([claude.hooks.path, claude.skill.status], [join(home.path, ".claude/settings.json"), "kept"]);
  assert.deepEqual([codex.skill, fs.readdirSync(join(sandbox.path, "elsewhere"))], [null, []]);
  assert.equal(repo.git("status", "--porcelain"), "");
  assert.equal(repo.fmg("doctor --client all").ready, true);
});

scenario("doctor finds a program that has gone or a hook that lets all through, and setup mends both", (sandbox) => {
  const { repo, home } = begin(sandbox), copy = join(sandbox.folder("it's $here").path, "fmg");
  fs.copyFileSync(FMG, copy);
  assert.equal(repo.exec(copy, ["setup", "all"]).code, 0);
  const healthy = repo.fmg("doctor --client all");
  assert.deepEqual(healthy.clients.map(({ mcp_command }) => mcp_command), Array(5).fill(copy));
  assert.match(healthy.next_step, /run \/hooks and trust/);

  fs.rmSync(copy);
  const { exit, data } = repo.json("doctor --client all");
  assert.deepEqual([exit, data.clients.filter((client) => client.mcp_answers || client.hook_denies)], [1, []]);
  assert.ok(repo.fmg("setup all").clients.every(({ hooks }) => hooks.status === "updated"));
  assert.equal(repo.fmg("doctor --client all").ready, true);

  home.write({ [GEMINI]: home.read(GEMINI).replace("pre-tool --client gemini", "pre-tool --client codex") });
  assert.match(repo.json("doctor --client gemini").data.next_step, /lets .* through\. Run "fmg setup gemini --force"/);
  repo.fmg("setup gemini --force");
  repo.write({ ".claude/settings.json": '{"disableAllHooks":true}' });
  assert.match(repo.fmg("doctor --client all").warnings[0], /Remove "disableAllHooks"/);
});

scenario(
  "repositories that are set up at once all count, and one that is gone is forgotten by force",
  async (sandbox) => {
    const repos = ["a", "b", "c"].map((name) => sandbox.repo(SHOP, name)), home = sandbox.folder("home");
    await Promise.all(repos.map((repo) => repo.start("setup gemini").done));
    fs.rmSync(repos[0].path, { recursive: true });
    assert.equal(repos[1].fmg("setup gemini --remove --force").clients[0].mcp.status, "kept");
    assert.equal(repos[2].fmg("doctor --client gemini").ready, true);
    repos[2].fmg("setup gemini --remove");
    assert.ok(!fs.existsSync(join(home.path, ".gemini")));
  },
);

scenario("a repository that has moved is set up again, and still leaves nothing behind", (sandbox) => {
  const { repo, home } = begin(sandbox), moved = sandbox.folder("moved");
  repo.fmg("setup all");
  fs.renameSync(repo.path, moved.path);
  assert.equal(moved.json("doctor --client claude").data.next_step, "fmg setup claude");
  moved.fmg("setup");
  assert.match(moved.fmg("setup codex --remove").clients[0].warning, /Add --force to forget/);
  moved.fmg("setup --remove --force");
  assert.deepEqual([fs.readdirSync(home.path), moved.git("status", "--porcelain", "--ignored")], [[], ""]);
});

scenario("with no name, setup takes the clients that the user has, and removes every one", (sandbox) => {
  const { repo, home } = begin(sandbox), other = sandbox.repo(SHOP, "other"), before = everything(sandbox);
  const chosen = (place) => place.fmg("setup").clients.map(({ client }) => client);
  assert.match(repo.refuses("NOT_FOUND", "setup"), /Name one, as in "fmg setup claude"/);
  assert.deepEqual(everything(sandbox), before);

  // The folders that setup made for another repository are no sign of a client.
  other.fmg("setup all");
  repo.refuses("NOT_FOUND", "setup");
  assert.equal(chosen(other).length, 5);
  other.fmg("setup --remove");
  assert.deepEqual(everything(sandbox), before);

  fs.symlinkSync("true", join(sandbox.env.PATH, "codex"));
  home.write({ ".cursor/argv.json": "{}" });
  assert.deepEqual(chosen(repo), ["codex", "cursor"]);
  assert.equal(repo.fmg("setup").next_step, "fmg doctor --client codex && fmg doctor --client cursor");
  assert.deepEqual(fs.readdirSync(repo.path).sort(), [".agents", ".codex", ".cursor", ".git", "src"]);
});
