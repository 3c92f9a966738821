import * as v from "valibot";
import { describeIssue } from "../describe_issue.ts";
import { FmgError } from "../fmg_error.ts";
import { readTextFile, refuseSymlink, replaceFile, withFileLock } from "../platform/files.ts";

/** Reads one of the operator's JSON files beside the ledger. A missing file reads as the schema's defaults. */
export function readStateFile<Schema extends v.GenericSchema>(path: string, schema: Schema): v.InferOutput<Schema> {
  const unreadable = (why: string) =>
    new FmgError("INVALID_INPUT", `Cannot read "${path}": ${why}. Correct the file, or delete it to start afresh.`);
  refuseSymlink(path);
  const text = readTextFile(path);
  let json: unknown;
  try {
    json = JSON.parse(text ?? "{}");
  } catch (error) {
    throw unreadable((error as Error).message);
  }
  const result = v.safeParse(schema, json);
  if (!result.success) throw unreadable(describeIssue(result.issues[0]));
  return result.output;
}

/** Changes such a file under a lock, so that two commands at once both take effect. */
export function updateStateFile<Schema extends v.GenericSchema>(
  path: string,
  schema: Schema,
  change: (content: v.InferOutput<Schema>) => v.InferOutput<Schema>,
): v.InferOutput<Schema> {
  return withFileLock(`${path}.lock`, () => {
    const content = change(readStateFile(path, schema));
    replaceFile(path, `${JSON.stringify(content, null, 2)}\n`);
    return content;
  });
}
