import { type Library, words } from "../../language.ts";

/** Built-in types under the names that Java's have, since one signature can have both. */
export const BUILT_IN_TYPES = new Map(
  Object.entries({
    Integer: "Int",
    Long: "Long",
    Double: "Double",
    String: "String",
    Boolean: "Boolean",
    List: "List MutableList ArrayList",
    Set: "Set MutableSet HashSet",
    Collection: "Collection MutableCollection",
    Iterable: "Iterable Sequence",
    array: "Array",
    Map: "Map MutableMap HashMap",
  }).flatMap(([name, spellings]) => spellings.split(" ").map((spelling) => [spelling, name] as const)),
);

/** Functions of the library whose arguments or type arguments give the type of their result. */
export const LIST_MAKERS = words("listOf mutableListOf arrayListOf setOf mutableSetOf arrayOf sequenceOf emptyList");

const FILTERS = "filter filterNot sortedBy sortedByDescending distinctBy takeWhile dropWhile onEach";
const PICKERS = "first firstOrNull last lastOrNull single singleOrNull find maxBy maxByOrNull minBy minByOrNull";
const FOLDS =
  "forEach any all none count sumOf maxOf minOf flatMap groupBy associate associateBy associateWith partition";

/** Functions whose lambda has no receiver. */
export const PLAIN_LAMBDAS = words(
  `${FILTERS} ${PICKERS} ${FOLDS} let also takeIf takeUnless use map mapNotNull joinToString lazy require check repeat`,
);

const declare = (names: string, result: string) =>
  names.split(" ").map((name) => `fun ${name}(test: (T) -> Any): ${result}`).join("\n");

/** What the Kotlin standard library defines. */
export const LIBRARY: Library = {
  source: `
    class Integer\nclass Long\nclass Double\nclass String\nclass Boolean
    class WithReceiver<T>(val __receiver: T)
    class Iterable<T>(val __element: T, val __index: T) {
      fun <R> map(change: (T) -> R): List<R>
      fun <R> mapNotNull(change: (T) -> R): List<R>
      fun joinToString(vararg parts: (T) -> Any): Any
      ${declare(`${FILTERS} toList toSet take drop reversed distinct asSequence`, "List<T>")}
      ${declare(PICKERS, "T")}
      ${declare(FOLDS, "Any")}
    }
    class Collection<T> : Iterable<T>
    class List<T> : Iterable<T>
    class Set<T> : Iterable<T>
    class array<T> : Iterable<T>
    class Map<K, V>(val __index: V, val keys: Set<K>, val values: Collection<V>) {
      fun getValue(key: K): V
    }
`,
  globals: words(
    `Any Unit Nothing Byte Short Float Char Number Pair Triple Result Lazy Regex Comparable Comparator CharSequence Enum
    StringBuilder LinkedHashMap LinkedHashSet ArrayDeque ArrayList HashMap HashSet Throwable Error Exception RuntimeException
    IllegalStateException IllegalArgumentException UnsupportedOperationException NoSuchElementException AssertionError
    AutoCloseable Runnable Thread System Math Deprecated Suppress Throws Volatile Synchronized JvmStatic JvmField JvmName
    JvmOverloads print println readln require requireNotNull check checkNotNull error assert TODO repeat run with lazy
    runCatching synchronized maxOf minOf mapOf mutableMapOf emptyMap emptySet buildString buildList buildMap sequence
    ${[...LIST_MAKERS, ...BUILT_IN_TYPES.keys()].join(" ")}`,
  ),
  universalMembers: words(
    "toString equals hashCode copy compareTo let also apply run takeIf takeUnless to use javaClass",
  ),
  // Their real members never come from the project, so these types are searched only for its extensions.
  allMembers: {
    String: words(
      `length isBlank isNotBlank isEmpty isNotEmpty isNullOrBlank isNullOrEmpty orEmpty ifBlank ifEmpty trim trimStart trimEnd
      trimIndent trimMargin lines split chunked take takeLast drop dropLast padStart padEnd repeat reversed replace contains
      startsWith endsWith removePrefix removeSuffix removeSurrounding substring substringBefore substringAfter uppercase
      lowercase capitalize decapitalize format matches first last count indexOf toInt toIntOrNull toLong toLongOrNull toDouble
      toDoubleOrNull toBoolean toRegex toByteArray encodeToByteArray hexToByteArray prependIndent`,
    ),
    ...Object.fromEntries(["Integer", "Long", "Double"].map((name) => [
      name,
      words("coerceIn coerceAtLeast coerceAtMost toInt toLong toDouble toHexString mod floorDiv until downTo isNaN"),
    ])),
  },
  families: { Integer: "number", Long: "number", Double: "number", String: "text", Boolean: "boolean" },
};
