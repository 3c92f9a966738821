import type { BaseIssue } from "valibot";

/** Says in plain words why a value failed its schema. `label` turns a top-level field into the name the user typed. */
export function describeIssue(issue: BaseIssue<unknown>, label: (field: string) => string = (field) => field): string {
  const [field, ...rest] = issue.path?.map(({ key }) => String(key)) ?? [];
  const name = field === undefined ? "the value" : `"${[label(field), ...rest].join(".")}"`;
  const received = issue.received.length > 60 ? `${issue.received.slice(0, 60)}…` : issue.received;
  if (issue.expected === "never") return `${name} is not a known field`;
  if (issue.kind === "schema" && issue.input === undefined) return `${name} is required`;
  if (issue.kind === "schema") return `${name} must be ${expectation(issue.expected!)}, not ${received}`;
  return `${name} ${issue.message}`;
}

function expectation(expected: string): string {
  const types: Record<string, string> = {
    string: "text",
    number: "a number",
    boolean: "true or false",
    Array: "a list",
    Object: "an object",
  };
  return types[expected] ?? expected.replace(/^\((.*)\)$/, "one of $1").replaceAll(" | ", ", ");
}
