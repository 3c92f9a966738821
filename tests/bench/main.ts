// deno task bench [SUITE...] [--repo PATH[:TSCONFIG]]... [--PEER PATH]...
// Every figure is taken beside its yardstick in the same run, in an environment with nothing but PATH and HOME.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { ROOT, Sandbox } from "../harness.ts";

const SUITES = {
  coordination: () => import("./coordination.ts"),
  compatibility: () => import("./compatibility.ts"),
  dashboard: () => import("./dashboard.ts"),
  features: () => import("./features.ts"),
  accuracy: () => import("./accuracy.ts"),
  scan: () => import("./scan.ts"),
  landing: () => import("./landing.ts"),
  hooks: () => import("./hooks.ts"),
  sync: () => import("./sync.ts"),
  pipeline: () => import("./pipeline.ts"),
  specs: () => import("./specs.ts"),
  memory: () => import("./memory.ts"),
};

/** Each is a program's path. "safety-net" is cc-safety-net's script, and "baseline" an earlier build of fmg. */
const PEERS = ["foremerge", "tsc", "clash", "safety-net", "ctags", "baseline"];

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    ...Object.fromEntries(PEERS.map((peer) => [peer, { type: "string" }])),
    repo: { type: "string", multiple: true, default: [ROOT] },
  },
});
for (const peer of PEERS) options[peer] &&= resolve(options[peer]);
for (const name of positionals.length > 0 ? positionals : Object.keys(SUITES)) {
  if (!SUITES[name]) throw new Error(`There is no suite "${name}". Choose from ${Object.keys(SUITES).join(", ")}.`);
  const sandbox = new Sandbox();
  try {
    console.log(`\n# ${name}`);
    await (await SUITES[name]()).run(sandbox, options);
  } finally {
    await sandbox.remove();
  }
}
