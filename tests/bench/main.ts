// deno task bench [SUITE...] [--foremerge PATH] [--tsc PATH] [--repo PATH]...
// Every figure is taken beside its yardstick in the same run, in an environment with nothing but PATH and HOME.
import { parseArgs } from "node:util";
import { Sandbox } from "../harness.ts";

const SUITES = {
  coordination: () => import("./coordination.ts"),
  compatibility: () => import("./compatibility.ts"),
  dashboard: () => import("./dashboard.ts"),
  scan: () => import("./scan.ts"),
  landing: () => import("./landing.ts"),
  hooks: () => import("./hooks.ts"),
  sync: () => import("./sync.ts"),
  pipeline: () => import("./pipeline.ts"),
  memory: () => import("./memory.ts"),
};

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    foremerge: { type: "string" },
    tsc: { type: "string" },
    repo: { type: "string", multiple: true, default: [] },
  },
});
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
