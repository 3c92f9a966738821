import * as v from "valibot";
import { SCOPE_KINDS, SCOPE_OPERATIONS } from "../conflicts/scope.ts";
import { clamped, list, name, word } from "../fields.ts";

/** An id, or a unique start of one. */
export const Id = name(200);

/** A field that an agent read in a reply and may send back. It is ignored. */
const Echoed = v.optional(v.pipe(v.unknown(), v.transform(() => undefined)));

const scopeFields = { kind: word(SCOPE_KINDS), key: v.pipe(name(), v.trim()) };
const ScopeObject = v.strictObject(scopeFields);
const DeclarationObject = v.strictObject({
  ...scopeFields,
  operation: word(SCOPE_OPERATIONS),

  inferred: Echoed,
  resolved: Echoed,
});
const ScopeText = name();

/** `{kind, key}`, or the same as `KIND:KEY`. */
export const ScopeInput = v.lazy((input) => typeof input === "string" ? ScopeText : ScopeObject);

/** Scopes to claim or release. */
export const Scopes = v.pipe(list(ScopeInput, 500), v.minLength(1, "needs at least one scope"));

/** Scopes with their operations: each `{kind, key, operation}`, or the same as `KIND:KEY=OPERATION`. */
export const Declarations = list(v.lazy((input) => typeof input === "string" ? ScopeText : DeclarationObject), 500);

/** The intents that must be accepted first. */
export const Dependencies = list(Id, 500);

/** How long a claim lasts. */
export const LeaseSeconds = clamped(60, 86_400);

/** The agent and the intent of its own that a call is about. */
export const OwnWork = { agent_id: Id, intent_id: Id };
