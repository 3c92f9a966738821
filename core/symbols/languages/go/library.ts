import { type Library, words } from "../../language.ts";

const NUMBERS = [...words("int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 float32 float64")];
/** The types of constants that have none yet. */
const UNTYPED = ["number", "text"];
const PLAIN = [...NUMBERS, ...UNTYPED, "string", "bool", "nothing"];

/** The standard packages that `LIBRARY` describes a part of. */
export const DESCRIBED_PACKAGES = words("iter maps slices sync time");

/** Go's built-in types, and a few of its standard ones. */
export const LIBRARY: Library = {
  source: `package builtin
    ${PLAIN.map((name) => `type ${name} struct{}`).join("\n")}
    type Mutex struct{}
    type RWMutex struct{}
    type byte = uint8
    type rune = int32
    type error interface { Error() string }
    type slice[T any] struct { __element, __index T }
    type table[K, V any] struct { __key K; __element, __index V }
    type channel[T any] struct { __key, __result T }
    type Duration struct{}
    type Time struct{}
    func Now() Time
    type Seq[T any] struct { __key T }
    type Seq2[K, V any] struct { __key K; __element V }
    func Clone[T any](items T) T
    func DeleteFunc[T any](items T, test any) T
    func Collect[T any](items Seq[T]) []T
    func SortedFunc[T any](items Seq[T], order any) []T
    func Values[K, V any](items map[K]V) Seq[V]
  `,
  globals: words(`${NUMBERS.join(" ")} string bool byte rune error any comparable
    uintptr append cap clear close copy delete len make max min new panic print println recover`),
  universalMembers: new Set(),
  allMembers: {
    ...Object.fromEntries([...PLAIN, "error", "slice", "table", "channel"].map((name) => [name, new Set()])),
    Mutex: words("Lock Unlock TryLock"),
    RWMutex: words("Lock Unlock TryLock RLock RUnlock TryRLock RLocker"),
  },
  checksItems: true,
  families: {
    ...Object.fromEntries(NUMBERS.map((name) => [name, "number"])),
    number: "number",
    Duration: "number",
    string: "text",
    text: "text",
    Time: "opaque",
    bool: "boolean",
    slice: "list",
    table: "map",
    nothing: "nothing",
  },
  converts: (actual, expected) => actual === expected || UNTYPED.includes(actual) || UNTYPED.includes(expected),
};
