import { type Library, words } from "../../language.ts";

const ITERABLES = "AsyncIterable IterableIterator AsyncIterableIterator Generator AsyncGenerator";

/** The built-in types of TypeScript and JavaScript. */
export const LIBRARY: Library = {
  source: `
    interface String {}
    interface Number {}
    interface Boolean {}
    interface Void {}
    interface Guard<T> { __narrowed: T }
    declare class Date {}
    interface Array<T> extends Iterable<T> {
      __index: T;
      at(i): T; pop(): T; shift(): T; push(...items: T[]); unshift(...items: T[]);
      slice(): T[]; concat(): T[]; reverse(): T[]; toReversed(): T[]; values(): T[]; entries(): [number, T][];
      find(f: (item: T) => any): T; findLast(f: (item: T) => any): T; findIndex(f: (item: T) => any);
      filter(f: (item: T) => any): T[]; some(f: (item: T) => any); every(f: (item: T) => any);
      forEach(f: (item: T) => any); map<U>(f: (item: T) => U): U[]; flatMap<U>(f: (item: T) => U[]): U[];
      sort(f: (a: T, b: T) => any): T[]; toSorted(f: (a: T, b: T) => any): T[]; reduce(f: (sum, item: T) => any);
    }
    type ReadonlyArray<T> = T[];
    declare class Set<T> implements Iterable<T> { add(item: T); values(): T[]; forEach(f: (item: T) => any) }
    type ReadonlySet<T> = Set<T>;
    interface Iterable<T> { __element: T }
    ${ITERABLES.replace(/\w+/g, "type $&<T> = Iterable<T>;")}
    declare class Map<K, V> {
      __element: [K, V];
      get(key): V; set(key: K, value: V); keys(): K[]; values(): V[]; entries(): [K, V][];
      forEach(f: (value: V, key: K) => any);
    }
    type ReadonlyMap<K, V> = Map<K, V>;
    interface Record<K, V> { __index: V }
    declare class Promise<T> { __result: T; then<U>(f: (value: T) => U): Promise<U> }
    type Readonly<T> = T;
    type NonNullable<T> = T;
    interface Partial<T> extends T {}
    interface Omit<T> extends T {}
    interface Pick<T> extends T {}
    type FC<P> = (props: P) => any;
    interface Context<T> {}
    declare function createContext<T>(initial: T): Context<T>;
    declare function useContext<T>(context: Context<T>): T;
    declare function useState<T>(initial?): [T, any];
    declare function memo<T>(component: T): T;
    declare function forwardRef<E, P>(render): (props: P) => any;
    declare function useMemo<T>(make: () => T, dependencies): T;
    declare function useCallback<T>(callback: T, dependencies): T;
    declare const Object: { freeze<T>(value: T): T; values<V>(record: Record<any, V>): V[]; entries<V>(record: Record<any, V>): [string, V][] };
    declare const Array: { from<T>(items: Iterable<T>): T[] };
    declare class Error {}
    declare class EventEmitter {}`,
  globals: words(`
    Array ReadonlyArray Set ReadonlySet Iterable ${ITERABLES} Map ReadonlyMap Record Promise Readonly NonNullable
    Partial Omit Pick Required Object String Number Boolean Symbol Date Error RegExp JSON Math Function Proxy Reflect
    URL URLSearchParams Buffer process console performance fetch Request Response Headers FormData Blob File
    Event EventTarget AbortController TextEncoder TextDecoder ReadableStream WritableStream TransformStream WebSocket
    setTimeout clearTimeout setInterval setImmediate structuredClone atob btoa require module exports __dirname
    __filename window document navigator globalThis React JSX`),
  // Chai puts `should` on every object.
  universalMembers: words(`
    constructor prototype toString toLocaleString valueOf hasOwnProperty isPrototypeOf propertyIsEnumerable should`),
  allMembers: {
    Promise: words("then catch finally resolve reject all allSettled any race try withResolvers"),
    String: words(`length at charAt charCodeAt codePointAt concat endsWith includes indexOf isWellFormed lastIndexOf
      localeCompare match matchAll normalize padEnd padStart repeat replace replaceAll search slice split startsWith substr
      substring toLocaleLowerCase toLocaleUpperCase toLowerCase toUpperCase toWellFormed trim trimEnd trimLeft trimRight trimStart`),
    Array: words(`length copyWithin fill findLastIndex flat includes indexOf join keys lastIndexOf reduceRight splice
      toSpliced with`),
    Map: words("size has delete clear getOrInsert getOrInsertComputed"),
    Number: words("toFixed toPrecision toExponential"),
    Error: words("name message stack cause captureStackTrace"),
    EventEmitter: words(
      `on off once emit addListener removeListener removeAllListeners listeners rawListeners listenerCount
      prependListener prependOnceListener eventNames setMaxListeners getMaxListeners getEventListeners
      addAbortListener defaultMaxListeners captureRejections captureRejectionSymbol errorMonitor EventEmitter init`,
    ),
    Set: words(`size has delete clear keys entries union intersection difference symmetricDifference isSubsetOf
      isSupersetOf isDisjointFrom`),
    Date: words(
      `now parse UTC getTime setTime getDay getUTCDay getYear setYear getTimezoneOffset toJSON toTemporalInstant
      ${"ISO UTC GMT Date Time LocaleDate LocaleTime".replace(/\w+/g, "to$&String")}
      ${"FullYear Month Date Hours Minutes Seconds Milliseconds".replace(/\w+/g, "get$& set$& getUTC$& setUTC$&")}`,
    ),
    Boolean: new Set(),
    Void: new Set(),
    Iterable: words("next return throw map filter take drop flatMap reduce toArray forEach some every find"),
    Partial: new Set(),
    Omit: new Set(),
    Pick: new Set(),
  },
  moduleTypes: new Map(
    ["events", "events.default", "node:events", "node:events.default"].map((name) => [name, "EventEmitter"]),
  ),
  checksItems: true,
  families: {
    String: "text",
    Number: "number",
    Boolean: "boolean",
    Array: "list",
    Record: "map",
    Date: "opaque",
    Promise: "pending",
    Void: "nothing",
  },
};
