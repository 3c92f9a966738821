import { basename, dirname, resolve } from "node:path";
import type { Workspace } from "../../coordination/workspace.ts";
import { writeFiles } from "../write_files.ts";
import cliTool from "./ideas/cli-tool.md" with { type: "text" };
import restApi from "./ideas/rest-api.md" with { type: "text" };
import saas from "./ideas/saas.md" with { type: "text" };

const IDEAS = { "rest-api": restApi, "cli-tool": cliTool, "saas": saas };

/** Writes a starter idea, to be edited and given to `fmg run --from`. */
export function newIdea({ cwd }: Workspace, input: { kind: keyof typeof IDEAS; out: string; force?: boolean }) {
  const path = resolve(cwd, input.out);
  writeFiles(dirname(path), { [basename(path)]: IDEAS[input.kind] }, input.force);
  return { kind: input.kind, file: path };
}
