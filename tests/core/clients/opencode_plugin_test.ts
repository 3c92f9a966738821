import assert from "node:assert/strict";
import { scenario } from "../../harness.ts";
import { SHOP } from "./speakers.ts";

/** Calls the plugin as OpenCode would, and prints what OpenCode would be left with. */
const HOST = `
  const hooks = await (await import(Deno.args[0])).fmg({ directory: Deno.cwd() });
  const system = [], call = { tool: "bash", sessionID: "s", callID: "c", args: { command: "ls" } };
  for (const _ of [1, 2]) await hooks["experimental.chat.system.transform"]({ sessionID: "s" }, { system });
  const verdict = (command) => hooks["tool.execute.before"](call, { args: { command } }).catch(({ message }) => message);
  const verdicts = [await verdict("ls"), await verdict("git reset --hard")], result = { output: "files" };
  await hooks["tool.execute.after"](call, result);
  console.log(JSON.stringify({ system, verdicts, result }));
`;

scenario("OpenCode's plugin briefs every request, throws on a denial, and lets work go on without fmg", (sandbox) => {
  const repo = sandbox.repo(SHOP), home = sandbox.folder("home").write({ "host.js": HOST });
  const { path } = repo.fmg("setup opencode").clients[0].hooks;
  const host = () =>
    JSON.parse(repo.exec(process.execPath, ["run", "-A", "--no-config", `${home.path}/host.js`, path]).stdout);
  const { system, verdicts, result } = host();
  assert.deepEqual(system.map((brief) => /You are agent/.test(brief)), [true, true]);
  assert.deepEqual([verdicts[0], /discard-work/.test(verdicts[1]), result], [null, true, { output: "files" }]);

  const plugin = ".config/opencode/plugins/fmg.js";
  home.write({ [plugin]: home.read(plugin).replace("dist/fmg", "dist/gone") });
  assert.deepEqual(host(), { system: [], verdicts: [null, null], result: { output: "files" } });
});
