import { type Library, words } from "../../language.ts";
import { STANDARD_HEADERS } from "../c/standard_headers.ts";

/** The templates of `std` that hold values, by the type of `LIBRARY` that describes them. */
export const HOLDERS = new Map(
  Object.entries({
    pointer: "unique_ptr shared_ptr optional",
    sequence: "vector array deque list set unordered_set span initializer_list queue stack",
    dictionary: "map unordered_map",
    pair: "pair",
  }).flatMap(([holder, names]) => names.split(" ").map((name) => [name, holder] as const)),
);

/** What the standard library defines. */
export const LIBRARY: Library = {
  source: `
    struct scalar {};
    template <class T> struct pointer { T __result; T get(); T value(); };
    template <class T> struct sequence { T __element, __index; T front(); T back(); T top(); T at(int place); };
    template <class K, class V> struct pair { K first; V second; };
    template <class K, class V> struct dictionary { pair<K, V> __element; V __index; V at(K key); };`,
  // A project's own version of these may give way to the standard one, by `using namespace` or by its arguments.
  globals: words(
    `min max clamp swap move forward begin end size data empty find count copy fill sort reverse transform accumulate abs
    round gcd lcm exchange getline to_string stoi make_unique make_shared optional string_view span byte format print`,
  ),
  universalMembers: new Set(),
};

/** Names that the usual standard libraries declare only in a few headers. */
const GUARDED: Record<string, string> = {
  algorithm: "sort stable_sort unique partial_sort nth_element next_permutation",
  deque: "deque",
  fstream: "ifstream ofstream fstream",
  iomanip: "setw setprecision setfill ostringstream istringstream stringstream",
  iostream: "cout cerr cin",
  list: "list",
  map: "map multimap",
  numeric: "accumulate iota inner_product partial_sum",
  queue: "queue priority_queue deque",
  set: "set multiset",
  sstream: "ostringstream istringstream stringstream",
  stack: "stack deque",
  unordered_set: "unordered_set",
};

/** Headers that declare none of those names but their own. Any other standard header may declare them all. */
const SELF_CONTAINED = words(
  `${Object.keys(GUARDED).join(" ")} array cassert cctype climits cmath cstddef cstdint cstdio cstdlib cstring ctime
  exception limits memory optional ostream istream stdexcept string string_view tuple type_traits unordered_map utility vector`,
);

/** The names of `std` whose header is known, as `std::name`. */
export const GUARDED_NAMES = new Set(Object.values(GUARDED).join(" ").split(" ").map((name) => `std::${name}`));

/** Which of `GUARDED_NAMES` a header may declare, if it is a standard one. */
export function standardNames(header: string): ReadonlySet<string> | undefined {
  if (STANDARD_HEADERS.has(header)) return new Set();
  if (!/^[a-z_]+$/.test(header)) return undefined;
  return SELF_CONTAINED.has(header)
    ? new Set(GUARDED[header]?.split(" ").map((name) => `std::${name}`))
    : GUARDED_NAMES;
}
