import { type ConversionConfig, type JsonSchema, toJsonSchema, toJsonSchemaDefs } from "@valibot/to-json-schema";
import * as v from "valibot";
import { SCOPE_KINDS, SCOPE_OPERATIONS } from "../../core/conflicts/scope.ts";
import { VERSION } from "../../core/version.ts";
import { FAILURES } from "../failure.ts";
import { pathFields, type Route, unwrapped } from "./route.ts";
import { SHAPES } from "./shapes.ts";

const CONVERSION = {
  target: "draft-2020-12",
  // What a schema cannot say, such as a limit in bytes, is still checked.
  errorMode: "ignore",
  overrideRef: ({ referenceId }) => `#/components/schemas/${referenceId}`,
  overrideAction({ valibotAction, jsonSchema }) {
    if (valibotAction.type !== "regex") return undefined;
    const { pattern: _, allOf = [], ...rest } = jsonSchema;
    return {
      ...rest,
      allOf: [...allOf, { pattern: (valibotAction as v.RegexAction<string, undefined>).requirement.source }],
    };
  },
} satisfies ConversionConfig;

const FAILED = v.object({ ok: v.literal(false), error: v.object({ code: v.string(), message: v.string() }) });

const STREAM =
  "Each event of the log is a message whose id is its seq. `ready` comes first, and `changed` tells of a " +
  "change that has no event, such as an edited spec. To miss nothing, connect again with Last-Event-ID.";

/** The OpenAPI document of these routes, from their operations' own input schemas. */
export function describeApi(routes: Route[], needsToken: boolean): object {
  const paths: Record<string, Record<string, object>> = {
    "/healthz": open("health", "Says that the server is alive, without touching the ledger."),
    "/readyz": open("readiness", "Says at once whether the ledger can be used."),
    "/v1/events/stream": {
      get: {
        operationId: "stream_events",
        summary: "Follow every change, as server-sent events.",
        description: STREAM,
        parameters: [{ name: "after_seq", in: "query", schema: { type: "integer", minimum: 0, maximum: 1e15 - 1 } }],
        responses: {
          200: { description: "A stream that does not end", content: { "text/event-stream": {} } },
          ...failures(),
        },
      },
    },
  };
  for (const route of routes) (paths[route.path] ??= {})[route.method.toLowerCase()] = describeRoute(route);
  return {
    openapi: "3.1.0",
    info: { title: "fmg", version: VERSION, description: "Coordinates coding agents in one Git repository." },
    security: needsToken ? [{ token: [] }] : [],
    paths,
    components: {
      securitySchemes: {
        token: { type: "http", scheme: "bearer", description: "The file fmg/token in the Git folder" },
      },
      schemas: toJsonSchemaDefs(SHAPES, CONVERSION),
      responses: Object.fromEntries(FAILURES.map(([status, description]) => [status, reply(description, FAILED)])),
    },
  };
}

function open(operationId: string, summary: string): Record<string, object> {
  return { get: { operationId, summary, security: [], responses: responses(v.object({ status: v.string() })) } };
}

function describeRoute(route: Route): object {
  const { operation, method, token, needsOneOf } = route, inPath = pathFields(route);
  const fields = Object.entries(operation.input), inBody = fields.filter(([field]) => !inPath.includes(field));
  const parameters = fields.filter(([field]) => method === "GET" || inPath.includes(field)).map(([name, schema]) => ({
    name,
    in: inPath.includes(name) ? "path" : "query",
    required: inPath.includes(name) || !("wrapped" in schema),
    schema: inputSchema(unwrapped(schema), route),
  }));
  // Null stands for a field that is left out.
  const body = v.strictObject(Object.fromEntries(inBody.map(([field, schema]) => [
    field,
    "wrapped" in schema ? v.nullish(unwrapped(schema)) : schema,
  ])));
  const required = !!needsOneOf || inBody.some(([, schema]) => !("wrapped" in schema));
  const anyOf = needsOneOf?.map((field) => ({ required: [field], properties: { [field]: { not: { type: "null" } } } }));
  return {
    operationId: operation.name,
    summary: operation.description,
    ...token === "none" && { description: 'The API token is refused: this takes the sign-in that "fmg ui" gives.' },
    parameters,
    ...method === "POST" &&
      {
        requestBody: { required, content: { "application/json": { schema: { ...inputSchema(body, route), anyOf } } } },
      },
    responses: responses(route.shape),
  };
}

/** A scope is text or an object; in a query, it is text. */
function inputSchema(schema: v.GenericSchema, route: Route): JsonSchema {
  const { $schema: _, ...converted } = toJsonSchema(schema, {
    ...CONVERSION,
    overrideSchema({ valibotSchema }) {
      if (valibotSchema.type === "custom") return { type: "object" };
      if (valibotSchema.type !== "lazy") return undefined;
      const [text, object] = ["", {}].map((sample) =>
        inputSchema((valibotSchema as v.LazySchema<v.GenericSchema>).getter(sample), route)
      );
      const scope = { ...text, ...scopeText("operation" in object!.properties!, route) };
      return route.method === "GET" ? scope : { anyOf: [scope, object!] };
    },
  });
  delete converted.$defs;
  return converted;
}

/** How a scope is spelled. An agent must give a declaration's operation, which the operator may leave to be guessed. */
function scopeText(isDeclaration: boolean, { token }: Route): { pattern: string; examples: string[] } {
  const kind = `^(${SCOPE_KINDS.join("|")}):`, declared = `.*\\S.*=(${SCOPE_OPERATIONS.join("|")})`;
  if (!isDeclaration) return { pattern: `${kind}.*\\S`, examples: ["symbol:PaymentService"] };
  const rest = token === "agent" ? declared : `(${declared}|[^=]*[^=\\s][^=]*)`;
  return { pattern: `${kind}${rest}$`, examples: ["symbol:PaymentService=extend"] };
}

function responses(data: v.GenericSchema): object {
  return { 200: reply("Done", v.object({ ok: v.literal(true), data })), ...failures() };
}

function failures(): object {
  const references = FAILURES.map(([status]) => [status, { $ref: `#/components/responses/${status}` }]);
  return { ...Object.fromEntries(references), 431: { description: "The address and the headers are too long" } };
}

function reply(description: string, body: v.GenericSchema): object {
  const { $schema: _, $defs: __, ...schema } = toJsonSchema(body, { ...CONVERSION, definitions: SHAPES });
  return { description, content: { "application/json": { schema } } };
}
