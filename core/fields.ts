import * as v from "valibot";

// The kinds of value that inputs and settings share. Each message continues a sentence that starts with the field.

// deno-lint-ignore no-control-regex
const ONE_LINE = /^[^\x00\r\n]*$/;

/** SQLite stores no JSON that is nested past 1,000 levels. */
const DEEPEST_JSON = 100;

/** Text that is not blank. */
export function text(longest = 16_384) {
  return v.pipe(
    v.string(),
    v.maxLength(longest, `is longer than ${longest} characters`),
    v.regex(/\S/, "must not be blank"),
  );
}

/** One line that names something: an agent, an id, a ref, a path or a key. */
export function name(longest = 1024) {
  return v.pipe(text(longest), v.regex(ONE_LINE, "must be one line"));
}

/** A list of bounded length. */
export function list<Item extends v.GenericSchema>(item: Item, most: number) {
  return v.pipe(v.array(item), v.maxLength(most, `has more than ${most} items`));
}

/** A whole number that must lie in a range. */
export function integer(least: number, most: number) {
  const message = `must be a whole number from ${least} to ${most}`;
  return v.pipe(v.number(), v.integer(message), v.minValue(least, message), v.maxValue(most, message));
}

/** A whole number that is brought into a range. */
export function clamped(least: number, most: number) {
  return v.pipe(
    v.number(),
    v.integer("must be a whole number"),
    v.transform((value) => Math.min(most, Math.max(least, value))),
  );
}

/** One of some words, in any letter case. */
export function word<const Words extends readonly string[]>(words: Words) {
  const spell = (value: string) => words.find((known) => known.toLowerCase() === value.trim().toLowerCase()) ?? value;
  return v.pipe(v.string(), v.transform(spell), v.picklist(words));
}

/** Any JSON object of up to 64 KiB. */
export function jsonObject() {
  return v.pipe(
    v.custom<Record<string, unknown>>(() => true),
    v.check((value) => typeof value === "object" && !Array.isArray(value), "must be a JSON object"),
    v.check((value) => isWithinDepth(value, DEEPEST_JSON), `is nested more than ${DEEPEST_JSON} levels deep`),
    v.check((value) => JSON.stringify(value).length <= 65_536, "is larger than 64 KiB"),
  );
}

function isWithinDepth(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return levels > 0 && Object.values(value).every((member) => isWithinDepth(member, levels - 1));
}

/** A program and its arguments. */
export function argv() {
  return v.pipe(
    list(v.string(), 128),
    v.check(([program]) => !!program?.trim(), "must start with a program"),
    v.check((items) => !items.some((item) => item.includes("\0")), "must not hold a NUL character"),
    v.check((items) => Buffer.byteLength(items.join("")) <= 65_536, "is larger than 64 KiB"),
  );
}

/** What a check may be called. */
export function checkName() {
  return v.pipe(
    v.string(),
    v.regex(/^[A-Za-z0-9][\w.-]{0,63}$/, "must be up to 64 letters, digits and ._-, starting with a letter or digit"),
  );
}

/** A check's command and its time limit. */
export function checkDefinition() {
  return v.strictObject({ command: argv(), timeout_seconds: v.optional(integer(1, 3600), 300) });
}
