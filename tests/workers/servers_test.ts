import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { scenario } from "../harness.ts";
import { ask } from "../pipeline/team.ts";
import { configure, filesHolding, rig, TRACKER, TRACKER_TOKEN } from "./rig.ts";
import { call } from "./scripted_server.ts";
import { trackerOverHttp } from "./tracker_server.ts";

const outside = ({ tools }) =>
  tools.filter((name) => name.includes("__")).map((name) => name.replace(/_[0-9a-f]{4}$/, "_HASH"));

scenario("a role gets the chosen tools of its own servers, and never their secrets", async (sandbox) => {
  sandbox.env.TRACKER_TOKEN = TRACKER_TOKEN;
  const tracker = { ...TRACKER, tools: ["get_issue", "where", "close.issue", "hang"], timeout_seconds: 5 };
  const { repo, run, requests, activity } = await rig(sandbox, [
    call("tracker__get_issue", { number: 7 }),
    call("tracker__where", {}),
    ({ tools }) => call(tools.find((name) => name.includes("close")), {}),
    call("tracker__delete_project", {}),
    call("shell", { command: 'echo "[$TRACKER_TOKEN]"' }),
    call("tracker__hang", {}),
    "Done.",
    call("tracker__get_issue", { number: 8 }),
    "Done.",
  ], { config: { "mcp_servers.tracker": tracker } });
  assert.equal((await run()).text, "Done.");
  assert.deepEqual(
    outside(requests[0]),
    ["get_issue", "where", "close_issue_HASH", "hang"].map((name) => `tracker__${name}`),
  );
  const [issue, where, refused, unlisted, shell, hung] = requests[6].results;
  assert.deepEqual([issue, where, refused], [
    "Issue 7 is open, says [redacted].",
    `${repo.path} TRACKER_TOKEN`,
    "It is locked.",
  ]);
  assert.match(`${unlisted} ${shell} ${hung}`, /has no tool "tracker__delete_project"[^]*\[\][^]*timed out/);

  await run({ role: { name: "tester" } });
  assert.deepEqual(outside(requests[7]), []);
  assert.deepEqual(activity().filter((line) => line.includes("get_issue")), [
    'call tracker__get_issue {"number":7} mcp',
    "denied tracker__get_issue role-tools",
  ]);
  assert.deepEqual(filesHolding(repo.path, TRACKER_TOKEN), []);
});

scenario("a server over HTTP gets its token and headers, and a redirect does not", async (sandbox) => {
  const { url, requests: received } = await trackerOverHttp(sandbox, TRACKER_TOKEN);
  Object.assign(sandbox.env, { TRACKER_TOKEN: `${TRACKER_TOKEN}\r`, TEAM: "shop" });
  const tracker = {
    url: `${url}/mcp`,
    token_env: "TRACKER_TOKEN",
    headers_env: { "X-Team": "TEAM" },
    roles: ["desarrollador-backend"],
  };
  const script = [call("tracker__get_issue", { number: 7 }), "Done."];
  const { repo, run, requests } = await rig(sandbox, script, {
    provider: "openai responses",
    config: { "mcp_servers.Tracker": tracker },
  });
  await run();
  assert.deepEqual([requests[1].results, received[0].headers["x-team"]], [
    ["Issue 7 is open, says [redacted]."],
    "shop",
  ]);
  assert.equal((await ask(repo, "worker servers")).data[0].tools.length, 5);
  assert.match((await run({}, { TRACKER_TOKEN: "wrong" })).message, /Cannot use the MCP server "tracker"/);

  configure(repo, { "mcp_servers.tracker": { ...tracker, url: `${url}/moved` } }).fmg("trust");
  received.length = 0;
  assert.equal((await ask(repo, "worker servers")).exit, 1);
  assert.deepEqual([...new Set(received.map(({ url }) => url))], ["/moved"]);
});

scenario("a server that is not trusted, or could not work, stops a run before it starts anything", async (sandbox) => {
  const { repo, requests } = await rig(sandbox, []), mark = join(sandbox.path, "ran");
  const server = {
    command: ["sh", "-c", `touch ${mark}; echo "bad $TRACKER_TOKEN" >&2`],
    env: ["TRACKER_TOKEN"],
    roles: ["backend"],
  };
  const set = (change) => configure(repo, { "mcp_servers.tracker": { ...server, ...change } });
  for (const line of ["run Notes", "worker servers"]) assert.match(set().refuses("FORBIDDEN", line), /fmg trust/);
  repo.fmg("trust");
  assert.match(repo.refuses("INVALID_INPUT", "run Notes"), /TRACKER_TOKEN is not set/);
  sandbox.env.TRACKER_TOKEN = TRACKER_TOKEN;
  set({ roles: ["backnd"] }).fmg("trust");
  assert.match(repo.refuses("INVALID_INPUT", "run Notes"), /no role "backnd"/);
  assert.deepEqual([fs.existsSync(mark), requests], [false, []]);
  set().fmg("trust");
  assert.match(repo.json("worker servers").data[0].problem, /bad \[redacted\]/);
  set(TRACKER).fmg("trust");
  assert.match(repo.run("worker servers").stdout, /^tracker, for backend:\n {2}tracker__get_issue$/m);

  const pasted = `ghp_${"a1B2".repeat(9)}`, remote = { command: undefined, env: undefined };
  const mistakes = [
    [{ env: [pasted] }, /must name an environment variable/],
    [{ env: pasted }, /must be a list/],
    [{ env: { TOKEN: pasted } }, /must be a list/],
    [{ command: ["server", `--token=${pasted}`] }, /holds a secret/],
    [{ env: ["OPENAI_API_KEY"] }, /only to that provider/],
    [{ url: "https://tracker.invalid/mcp" }, /either a command or a url/],
    [{ ...remote, url: "http://tracker.invalid/mcp" }, /must be https/],
    [{ ...remote, url: `https://tracker.invalid/mcp?key=${pasted}` }, /no password or query/],
    [{ roles: [] }, /at least one role/],
  ];
  for (const [change, problem] of mistakes) {
    const { message } = set(change).json("config validate").data.problems[0];
    assert.ok(problem.test(message) && !message.includes(pasted), message);
  }
});
