import type { Tool } from "@modelcontextprotocol/server";
import type * as v from "valibot";
import type { Operation } from "../core/operations/operation.ts";

/** The parts of valibot's schemas that shape a tool's input. */
interface Schema {
  type: string;
  wrapped?: Schema;
  item?: Schema;
  entries?: Record<string, Schema>;
  options?: string[];
  pipe?: Schema[];
  getter?(input: unknown): Schema;
}

const ANNOTATIONS = {
  read: { readOnlyHint: true },
  // Some clients ask the user about every call unless both of these are false.
  write: { destructiveHint: false, openWorldHint: false },
  destructive: { destructiveHint: true },
};

/** An operation as an MCP tool. */
export function describeTool({ name, description, input, effect, operatorFields = [] }: Operation): Tool {
  const offered = Object.entries(input as Record<string, v.GenericSchema>).filter(([field]) =>
    !operatorFields.includes(field)
  );
  return {
    name,
    description,
    inputSchema: objectSchema(Object.fromEntries(offered)),
    annotations: ANNOTATIONS[effect],
  };
}

function objectSchema(entries: Record<string, Schema>): Tool["inputSchema"] {
  // A field of no type is one that is ignored.
  const fields = Object.entries(entries).filter(([, schema]) => schema.wrapped?.type !== "unknown");
  const required = fields.filter(([, schema]) => !schema.wrapped).map(([field]) => field);
  const properties = Object.fromEntries(fields.map(([field, schema]) => [field, jsonSchema(schema)]));
  return { type: "object", properties, ...required.length > 0 && { required } } as Tool["inputSchema"];
}

/** Only types and choices are offered: clients drop limits and unions, and the list is in every agent's context. */
function jsonSchema(schema: Schema): object {
  if (schema.wrapped) return jsonSchema(schema.wrapped);
  if (schema.getter) return jsonSchema(schema.getter({}));
  if (schema.entries) return objectSchema(schema.entries);
  if (schema.item) return { type: "array", items: jsonSchema(schema.item) };
  const choices = schema.options ?? schema.pipe?.find((step) => step.options)?.options;
  if (choices) return { type: "string", enum: choices };
  return { type: { number: "integer", custom: "object" }[schema.type] ?? schema.type };
}
