import { type Library, words } from "../../language.ts";

const SEQUENCES =
  "List IList ICollection IReadOnlyList IReadOnlyCollection HashSet ISet Queue Stack ImmutableArray ImmutableList array";
const MAPS = "IDictionary IReadOnlyDictionary SortedDictionary ConcurrentDictionary";
const FILTERS = "Where OrderBy OrderByDescending ThenBy ThenByDescending TakeWhile SkipWhile DistinctBy";
const PICKERS = "First FirstOrDefault Single SingleOrDefault Last LastOrDefault Find MaxBy MinBy";
const FOLDS = "Any All Count Sum Min Max Average GroupBy SelectMany ToDictionary ForEach RemoveAll";

const declare = (names: string, declaration: (name: string) => string) => names.split(" ").map(declaration).join(" ");

/** The generic types that `LIBRARY` describes. */
export const DESCRIBED_TYPES = words(`${SEQUENCES} ${MAPS} IEnumerable Dictionary KeyValuePair Task ValueTask Lazy`);

/** What .NET itself defines. */
export const LIBRARY: Library = {
  source: `
    class number {} class text {} class boolean {} class nothing {}
    delegate R Map<T, R>(T item);
    class IEnumerable<T> {
      T __element, __index;
      IEnumerable<R> Select<R>(Map<T, R> change); IEnumerable<T> ToList(); IEnumerable<T> ToArray();
      IEnumerable<T> Take(object count); IEnumerable<T> Skip(object count); IEnumerable<T> Distinct();
      ${declare(FILTERS, (name) => `IEnumerable<T> ${name}(Map<T, object> test);`)}
      ${declare(PICKERS, (name) => `T ${name}(Map<T, object> test = null);`)}
      ${declare(FOLDS, (name) => `object ${name}(Map<T, object> test = null);`)}
    }
    ${declare(SEQUENCES, (name) => `class ${name}<T> : IEnumerable<T> {}`)}
    class KeyValuePair<K, V> { K Key; V Value; }
    class Dictionary<K, V> : IEnumerable<KeyValuePair<K, V>> { V __index; IEnumerable<K> Keys; IEnumerable<V> Values; }
    ${declare(MAPS, (name) => `class ${name}<K, V> : Dictionary<K, V> {}`)}
    class Task<T> { T __result, Result; Task<T> ConfigureAwait(object resume); }
    class ValueTask<T> : Task<T> {}
    class Lazy<T> { T Value; }`,
  globals: new Set(),
  universalMembers: words("ToString Equals GetHashCode GetType MemberwiseClone Deconstruct HasFlag CompareTo"),
  // Their real members never come from the project, so these types are searched only for its extension methods.
  allMembers: {
    text: words(
      `Contains StartsWith EndsWith Split Join Trim TrimStart TrimEnd Replace Substring IndexOf PadLeft PadRight ToUpper
      ToLower Normalize Remove Insert Length AsSpan ReplaceLineEndings Reverse Any All Count First Last Take Skip`,
    ),
    number: new Set(),
  },
  families: { number: "number", text: "text", boolean: "boolean", Task: "pending", ValueTask: "pending" },
};

/** The common names of some standard namespaces. */
export const STANDARD_NAMESPACES = new Map(
  Object.entries({
    "System":
      `Console Math Convert Guid DateTime DateTimeOffset DateOnly TimeOnly TimeSpan Random Uri Environment Func Action Lazy
      Array Enum Tuple Type StringComparer StringComparison MidpointRounding IDisposable IComparable IEquatable EventHandler
      EventArgs Exception ArgumentException ArgumentNullException ArgumentOutOfRangeException InvalidOperationException
      NotSupportedException NotImplementedException FormatException TimeoutException TimeProvider Range Index Version`,
    "System.Collections.Concurrent": "ConcurrentDictionary ConcurrentQueue ConcurrentBag BlockingCollection",
    "System.Collections.Generic":
      `List Dictionary HashSet Queue Stack LinkedList SortedSet SortedDictionary PriorityQueue KeyValuePair IList ISet
      IDictionary IReadOnlyList IReadOnlyCollection IReadOnlyDictionary KeyNotFoundException`,
    "System.Diagnostics": "Stopwatch Debug Process Trace",
    "System.Globalization": "CultureInfo NumberStyles DateTimeStyles",
    "System.IO": `File Directory Path Stream FileStream MemoryStream StreamReader StreamWriter StringReader StringWriter
      TextReader TextWriter FileInfo DirectoryInfo IOException FileNotFoundException`,
    "System.Linq": "Enumerable IGrouping IQueryable",
    "System.Net.Http": "HttpClient HttpRequestMessage HttpResponseMessage",
    "System.Text": "StringBuilder Encoding",
    "System.Text.Json": "JsonSerializer JsonSerializerOptions JsonDocument JsonElement",
    "System.Text.RegularExpressions": "Regex RegexOptions",
    "System.Threading": "Thread CancellationToken CancellationTokenSource Interlocked SemaphoreSlim Monitor Lock",
    "System.Threading.Tasks": "Task ValueTask TaskCompletionSource Parallel",
  }).map(([namespace, names]) => [namespace, words(names)]),
);

/** Extension methods that no common type has as its own, so that a call of one needs `using System.Linq`. */
export const LINQ_METHODS = words(
  `Where Select SelectMany OrderBy OrderByDescending GroupBy Sum Average Any All First FirstOrDefault Single
  SingleOrDefault LastOrDefault Distinct Aggregate ToList ToDictionary Skip Take Max Min`,
);
