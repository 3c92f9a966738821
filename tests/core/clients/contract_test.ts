// What every client must do. tests/clients/ checks the same against the real programs.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { CLIENTS } from "../../../core/clients/index.ts";
import { Place, scenario } from "../../harness.ts";
import { ClientSession, everything, NEW_USE, RENAMED, SHOP, SPEAKERS } from "./speakers.ts";

/** Files as users have them: a byte order mark, CRLF, tabs, comments and no last newline. */
const USERS_JSON =
  '\uFEFF{\r\n\t// mine\r\n\t"theme": "dark", /* kept */\r\n\t"hooks": {},\r\n\t"last": [1,2] // end\r\n}';
const USERS_TOML = '\uFEFF# mine\r\nmodel = "x"\r\n\r\n[mcp_servers.other]\r\n\tcommand = "other" # end';

for (const { name } of CLIENTS) {
  const speaker = SPEAKERS[name], flags = ["--if-set-up"];

  scenario(`${name}: setup previews, installs once, works in any worktree and leaves nothing behind`, (sandbox) => {
    const repo = sandbox.repo(SHOP), ana = repo.worktree("ana"), before = everything(sandbox);
    const statuses = (line) => {
      const [{ skill, mcp, hooks }] = ana.fmg(`setup ${name} ${line}`).clients;
      return [...new Set([skill.status, mcp.status, hooks.status])];
    };
    assert.deepEqual(statuses("--dry-run"), ["created"]);
    assert.deepEqual([everything(sandbox), fs.existsSync(join(repo.path, ".git/fmg"))], [before, false]);
    assert.deepEqual(statuses(""), ["created"]);
    const installed = everything(sandbox);
    assert.deepEqual([statuses(""), statuses("--remove --dry-run")], [["unchanged"], ["removed"]]);
    assert.deepEqual(everything(sandbox), installed);
    assert.deepEqual([repo, ana].map((place) => place.git("status", "--porcelain")), ["", ""]);

    const [health] = new Place(sandbox, join(ana.path, "src")).fmg(`doctor --client ${name}`).clients;
    assert.deepEqual([health.mcp_answers, health.hook_denies, health.skill_current, health.ready], [
      true,
      true,
      true,
      true,
    ]);
    assert.deepEqual([repo.fmg("activity"), repo.fmg("agent list")], [[], []]);

    assert.deepEqual(statuses("--remove"), ["removed"]);
    assert.deepEqual(everything(sandbox), before);
    assert.deepEqual(statuses("--remove"), ["absent"]);
  });

  scenario(`${name}: a session in another worktree is told where the skill is`, (sandbox) => {
    const repo = sandbox.repo(SHOP), { path } = repo.fmg(`setup ${name}`).clients[0].skill;
    const isTold = (place) => new ClientSession(name, place).start().includes(path);
    assert.deepEqual([isTold(repo.worktree("ana")), isTold(repo)], [true, false]);
  });

  scenario(`${name}: the user's files come back byte for byte, when the last repository lets go`, (sandbox) => {
    const repo = sandbox.repo(SHOP), other = sandbox.repo(SHOP, "other"), home = sandbox.folder("home");
    home.write(
      Object.fromEntries(speaker.files.map((file) => [file, file.endsWith("toml") ? USERS_TOML : USERS_JSON])),
    );
    fs.chmodSync(join(home.path, speaker.files[0]), 0o660);
    const before = everything(sandbox);
    for (const place of [repo, other]) place.fmg(`setup ${name}`);
    for (const file of speaker.files) assert.match(home.read(file), /^\uFEFF(?!.*[^\r]\n)(?=.*fmg).*mine.* end/s);
    repo.fmg(`setup ${name} --remove`);
    assert.equal(other.fmg(`doctor --client ${name}`).ready, true);
    assert.equal(repo.json(`doctor --client ${name}`).data.next_step, `fmg setup ${name}`);
    other.fmg(`setup ${name} --remove`);
    assert.deepEqual(everything(sandbox), before);
  });

  scenario(
    `${name}: the hook denies in its dialect, passes in silence, and sleeps where not set up`,
    async (sandbox) => {
      const repo = sandbox.repo(SHOP), other = sandbox.repo(SHOP, "other");
      repo.fmg(`setup ${name}`);
      const session = new ClientSession(name, repo, { flags }),
        denial = (call) => speaker.denial(session.answer("pre-tool", call));
      assert.match(denial(speaker.shell("git reset --hard")), /^fmg denied this call \(discard-work\)\. .+\. .+\.$/);
      assert.match(denial(speaker.write(".env", "A=1")), /secret-file/);
      assert.match(denial(speaker.shell(["ls"])), /cannot read this pre-tool event: it has no text in "command"/);
      assert.match(speaker.denial(JSON.parse(session.raw("pre-tool", '{"tool').stdout)), /it is not JSON/);
      for (const call of [speaker.shell("git status"), speaker.write("a.ts", "1"), ["toString", {}]]) {
        assert.equal(session.answer("pre-tool", call), undefined);
      }

      const elsewhere = new ClientSession(name, other, { flags });
      assert.equal(
        elsewhere.start() + elsewhere.hear("pre-tool", speaker.shell("git reset --hard")) + elsewhere.ran(),
        "",
      );
      assert.deepEqual(elsewhere.raw("pre-tool", "{"), { stdout: "", stderr: "" });
      sandbox.env.FMG_CLIENT = name;
      const { client } = await other.mcp();
      assert.deepEqual([(await client.listTools()).tools, client.getInstructions()], [[], undefined]);
      assert.ok(!fs.existsSync(join(other.path, ".git/fmg")));
    },
  );

  scenario(`${name}: both sides of a clash are told once, and MCP calls are the session's own`, async (sandbox) => {
    const repo = sandbox.repo(SHOP);
    repo.fmg(`setup ${name}`);
    const [ana, ben] = ["ana", "ben"].map((branch) => new ClientSession(name, repo.worktree(branch), { flags }));
    assert.match(ana.start(), /Nobody else is at work/);
    assert.equal(ana.edit(...RENAMED), "");
    assert.match(ben.start(), new RegExp(`agent ${ana.agent}, on "ana"\\) has changed "src/price.ts"`));
    assert.match(
      ben.edit(...NEW_USE),
      new RegExp(`HIGH missing_symbol between your work, "ben", and "ana" \\(agent ${ana.agent}`),
    );
    assert.match(ana.ran(), /HIGH missing_symbol between your work, "ana", and "ben".*src\/checkout\.ts/);
    assert.equal(ana.ran() + ben.edit(NEW_USE[0], `// moved down\n${NEW_USE[1]}`) + ana.ran() + ana.hear("stop"), "");

    sandbox.env.FMG_CLIENT = name;
    const server = await repo.mcp(), input = { summary: "Pay", scopes: [{ kind: "file", key: "a", operation: "add" }] };
    ben.answer("pre-tool", speaker.mcp("begin_work", input));
    const { agent } = await server.call("begin_work", { scopes: input.scopes, summary: "Pay" });
    assert.deepEqual([agent.id.slice(0, 12), agent.worktree], [ben.agent, ben.place.path]);
    assert.equal(repo.fmg("agent list").length, 2);
  });
}
