import * as v from "valibot";
import type { Operation } from "../../core/operations/operation.ts";

/**
 * What the API token may do on a route. With "agent" it has the rights of an MCP client; with "operator" those of the
 * command line, as in Foremerge's API; and "none" leaves the route to the person who is signed in.
 */
export type TokenRights = "agent" | "operator" | "none";

/** One operation at one path. */
export interface Route {
  method: "GET" | "POST";
  /** A part in braces is the input field of that name. */
  path: string;
  /** The operation, with only the fields that HTTP offers. */
  operation: Operation;
  /** What its reply's `data` holds at least. */
  shape: v.GenericSchema;
  token: TokenRights;
  /** Optional fields of which the operation needs at least one. */
  needsOneOf?: string[];
}

/** How a route differs from its operation. */
export interface RouteOptions {
  token?: TokenRights;
  /** Fields that may not be sent. */
  without?: string[];
  /** Optional fields that must be sent. */
  needs?: string[];
  needsOneOf?: string[];
}

/** Declares a route from "METHOD /path". It does not compile unless the operation's output has the `shape`. */
export function route<Shape extends v.GenericSchema, Output extends v.InferOutput<Shape>>(
  line: `${Route["method"]} /${string}`,
  operation: Operation<v.ObjectEntries, Output>,
  shape: Shape,
  { token = "operator", without = [], needs = [], needsOneOf }: RouteOptions = {},
): Route {
  const [method, path] = line.split(" ") as [Route["method"], string];
  const offered = Object.entries(operation.input).filter(([field]) => !without.includes(field));
  const input = Object.fromEntries(
    offered.map(([field, schema]) => [field, needs.includes(field) ? unwrapped(schema) : schema]),
  );
  return { method, path, operation: { ...operation, input }, shape, token, needsOneOf };
}

/** The fields that a route takes from its path. */
export function pathFields({ path }: Route): string[] {
  return [...path.matchAll(/\{(\w+)\}/g)].map(([, field]) => field!);
}

/** A field's schema, without its being optional. */
export function unwrapped(schema: v.ObjectEntries[string]): v.GenericSchema {
  return ("wrapped" in schema ? schema.wrapped : schema) as v.GenericSchema;
}
