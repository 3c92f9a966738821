import { type Library, words } from "../../language.ts";

/** From the narrowest to the widest. An `int` constant also fits the types before it. */
const NUMBERS = ["Byte", "Short", "Character", "Integer", "Long", "Float", "Double"];
const LISTS = ["ArrayList", "LinkedList", "HashSet", "TreeSet", "LinkedHashSet", "Queue", "Deque", "ArrayDeque"];
const OPAQUE = ["UUID", "BigDecimal", "BigInteger", "LocalDate", "LocalDateTime", "Instant", "Duration", "Path"];
const CHECKED = ["IOException", "FileNotFoundException", "SQLException", "InterruptedException", "TimeoutException"];
const ERRORS = ["Exception", "RuntimeException", "IllegalStateException", "IllegalArgumentException"];
const UTILITIES = ["Collectors", "Random", "Locale", "StringJoiner", ...OPAQUE, ...CHECKED];
const THROWABLE = words(
  `getMessage getLocalizedMessage getCause initCause printStackTrace fillInStackTrace getStackTrace
  setStackTrace addSuppressed getSuppressed`,
);
const BOX_METHODS = words(
  "byteValue shortValue intValue longValue floatValue doubleValue booleanValue isNaN isInfinite",
);
const ITERABLE_METHODS = words("spliterator");
const COLLECTION_METHODS = words(`size isEmpty contains containsAll toArray add addAll remove removeAll retainAll clear
  parallelStream`);
const LIST_METHODS = words(
  `set indexOf lastIndexOf listIterator subList replaceAll addFirst addLast removeFirst removeLast
  reversed copyOf ofLazy`,
);
const MAP_METHODS = words(
  `size isEmpty containsKey containsValue put putAll putIfAbsent clear replace replaceAll compute
  computeIfPresent merge of ofEntries ofLazy entry copyOf`,
);
const STRING_METHODS = words(`length isEmpty isBlank charAt chars codePoints codePointAt codePointBefore codePointCount
  offsetByCodePoints getChars getBytes contentEquals equalsIgnoreCase compareToIgnoreCase equalsFoldCase compareToFoldCase
  regionMatches startsWith endsWith indexOf lastIndexOf substring subSequence concat replace replaceAll replaceFirst
  matches contains split splitWithDelimiters join toLowerCase toUpperCase trim strip stripLeading stripTrailing
  stripIndent translateEscapes lines indent transform toCharArray format formatted valueOf copyValueOf intern repeat
  describeConstable resolveConstantDesc CASE_INSENSITIVE_ORDER`);
const FUTURES = ["Future", "CompletionStage", "CompletableFuture"];
const FUTURE_BODY =
  "T join(); T get(); <R> Self<R> thenApply(Function<T, R> change); Object thenAccept(Consumer<T> action);";
const FUTURE_STEPS = words(
  `thenApply thenAccept thenRun thenCombine thenAcceptBoth thenCompose runAfterBoth runAfterEither
  applyToEither acceptEither handle whenComplete exceptionally exceptionallyCompose complete`,
);
const FUTURE_METHODS = words(
  `${[...FUTURE_STEPS].map((step) => `${step} ${step}Async`).join(" ")} cancel isCancelled isDone
  getNow resultNow exceptionNow state State completeExceptionally isCompletedExceptionally obtrudeValue obtrudeException
  toCompletableFuture getNumberOfDependents newIncompleteFuture defaultExecutor copy minimalCompletionStage orTimeout
  completeOnTimeout supplyAsync runAsync allOf anyOf completedFuture completedStage failedFuture failedStage
  delayedExecutor AsynchronousCompletionTask`,
);
const MAPS = ["HashMap", "TreeMap", "LinkedHashMap", "EnumMap", "ConcurrentMap", "ConcurrentHashMap"];

/** Java's standard types. A primitive goes by the name of its box. */
export const LIBRARY: Library = {
  source: `
    ${
    [...NUMBERS, ...ERRORS, ...UTILITIES, "Boolean", "String", "NoResult"].map((name) => `class ${name} {}`).join(" ")
  }
    interface Consumer<T> { void accept(T value); }
    interface BiConsumer<A, B> { void accept(A first, B second); }
    interface Predicate<T> { boolean test(T value); }
    interface Function<T, R> { R apply(T value); }
    interface Supplier<T> { T get(); }
    interface Comparator<T> { int compare(T first, T second); }
    class array<T> { T __element, __index; }
    class Iterator<T> { T next(); }
    class Iterable<T> { T __element; Iterator<T> iterator(); void forEach(Consumer<T> action); }
    class Collection<T> extends Iterable<T> {
      Stream<T> stream(); boolean removeIf(Predicate<T> test); T peek(); T poll(); T pop(); T getFirst(); T getLast();
    }
    class List<T> extends Collection<T> { T get(Object at); void sort(Comparator<T> order); <E> List<E> of(E... items); }
    class Set<T> extends List<T> { <E> Set<E> of(E... items); }
    ${LISTS.map((name) => `class ${name}<T> extends List<T> {}`).join(" ")}
    class Entry<K, V> { K getKey(); V getValue(); }
    class Map<K, V> {
      class Entry<K, V> { K getKey(); V getValue(); }
      V get(Object key); V remove(Object key); V getOrDefault(Object key, Object other);
      V computeIfAbsent(Object key, Object make); Set<K> keySet(); Collection<V> values(); Set<Entry<K, V>> entrySet();
      void forEach(BiConsumer<K, V> action);
    }
    ${MAPS.map((name) => `class ${name}<K, V> extends Map<K, V> {}`).join(" ")}
    class Optional<T> {
      <E> Optional<E> of(E value); <E> Optional<E> ofNullable(E value);
      T get(); T orElse(Object other); T orElseGet(Object make); T orElseThrow(Object... make);
      <R> Optional<R> map(Function<T, R> change); Optional<T> filter(Predicate<T> test); void ifPresent(Consumer<T> action);
    }
    class Stream<T> {
      Stream<T> filter(Predicate<T> test); <R> Stream<R> map(Function<T, R> change); Stream<T> peek(Consumer<T> action);
      <R> Stream<R> flatMap(Function<T, Stream<R>> change); Stream<T> sorted(Comparator<T>... order); Stream<T> distinct();
      Stream<T> limit(Object count); Stream<T> skip(Object count); void forEach(Consumer<T> action); List<T> toList();
      Object collect(Consumer<T> collector); Set<T> toSet(); Map<Object, List<T>> groupingBy();
      Object mapToInt(Consumer<T> change); Object mapToLong(Consumer<T> change); Object mapToDouble(Consumer<T> change);
      boolean anyMatch(Predicate<T> test); boolean allMatch(Predicate<T> test); boolean noneMatch(Predicate<T> test);
      Optional<T> findFirst(); Optional<T> findAny(); Optional<T> min(Comparator<T> order); Optional<T> max(Comparator<T> order);
    }
    ${FUTURES.map((name) => `class ${name}<T> { ${FUTURE_BODY.replaceAll("Self", name)} }`).join(" ")}
    class Arrays { <T> Stream<T> stream(T[] items); }
    class Collections { <T> List<T> unmodifiableList(List<T> items); <T> void sort(List<T> items, Comparator<T>... order); }
    class Objects { <T> T requireNonNull(T value, Object... message); }`,
  globals: words(
    `${NUMBERS.join(" ")} Boolean String Iterable Object Class Enum Record Number Math System Thread Runnable
    Comparable CharSequence StringBuilder AutoCloseable Cloneable Process Module Package Runtime Void Override Deprecated
    SuppressWarnings FunctionalInterface SafeVarargs Throwable Error Exception RuntimeException IllegalStateException
    IllegalArgumentException UnsupportedOperationException NullPointerException InterruptedException AssertionError`,
  ),
  universalMembers: words("toString equals hashCode getClass clone finalize wait notify notifyAll compareTo ordinal"),
  allMembers: {
    ...Object.fromEntries(ERRORS.map((name) => [name, THROWABLE])),
    ...Object.fromEntries(["Integer", "Long", "Double", "Boolean"].map((name) => [name, BOX_METHODS])),
    ...Object.fromEntries(FUTURES.map((name) => [name, FUTURE_METHODS])),
    Iterable: ITERABLE_METHODS,
    Collection: COLLECTION_METHODS,
    List: LIST_METHODS,
    Map: MAP_METHODS,
    String: STRING_METHODS,
    NoResult: new Set(),
    Optional: words("empty of ofNullable isPresent isEmpty ifPresentOrElse flatMap or stream"),
  },
  checksItems: true,
  checkedErrors: new Set(["Exception", ...CHECKED]),
  families: {
    ...Object.fromEntries(NUMBERS.map((name) => [name, "number"])),
    ...Object.fromEntries([...LISTS, "List", "Set", "Collection", "array"].map((name) => [name, "list"])),
    ...Object.fromEntries([...MAPS, "Map"].map((name) => [name, "map"])),
    ...Object.fromEntries(OPAQUE.map((name) => [name, "opaque"])),
    String: "text",
    Boolean: "boolean",
    Optional: "wrapper",
    ...Object.fromEntries(FUTURES.map((name) => [name, "pending"])),
    NoResult: "nothing",
  },

  converts(actual, expected) {
    if (NUMBERS.includes(actual)) return actual === "Integer" || NUMBERS.indexOf(actual) <= NUMBERS.indexOf(expected);
    if (OPAQUE.includes(actual) || actual === "array" || expected === "array") return actual === expected;
    // Only a list is a `List`, and only a set a `Set`.
    return (expected !== "List" && expected !== "Set") || actual.endsWith(expected);
  },
};
