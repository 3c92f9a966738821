import { type Library, words } from "../../language.ts";

const NUMBERS = [...words("i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 number")];
const UNWRAPPING = `fn unwrap(self) -> T; fn expect(self, why: _) -> T; fn unwrap_or(self, other: _) -> T;
  fn unwrap_or_default(self) -> T; fn unwrap_or_else(self, make: _) -> T; fn as_ref(self) -> Self; fn as_mut(self) -> Self;`;
const SHARED_BY_WRAPPERS = `and and_then or or_else map map_or map_or_else inspect iter iter_mut into_iter copied cloned
  flatten transpose as_deref as_deref_mut unwrap_unchecked context with_context`;

/** Rust's standard types. `number` is a literal with no suffix. */
export const LIBRARY: Library = {
  source: `
    ${[...NUMBERS, "bool", "String", "Nothing"].map((name) => `struct ${name};`).join(" ")}
    struct Duration; struct Path; type PathBuf = Path;
    struct Future<T> { __result: T }
    struct Option<T> { __result: T, __element: T }
    impl<T> Option<T> {
      ${UNWRAPPING} fn take(self) -> Self; fn copied(self) -> Self; fn cloned(self) -> Self;
      fn map<U>(self, f: fn(T) -> U) -> Option<U>; fn and_then<U>(self, f: fn(T) -> Option<U>) -> Option<U>;
      fn filter(self, f: fn(T)) -> Self; fn is_some_and(self, f: fn(T)) -> bool; fn map_or(self, other: _, f: fn(T)) -> _;
      fn ok_or(self, error: _) -> Result<T>; fn ok_or_else(self, make: _) -> Result<T>;
    }
    struct Result<T> { __result: T }
    impl<T> Result<T> {
      ${UNWRAPPING} fn ok(self) -> Option<T>; fn map<U>(self, f: fn(T) -> U) -> Result<U>; fn map_err(self, f: _) -> Self;
      fn context(self, why: _) -> Self; fn with_context(self, why: _) -> Self;
    }
    struct Iterator<T> { __element: T }
    impl<T> Iterator<T> {
      fn next(self) -> Option<T>; fn last(self) -> Option<T>; fn find(self, f: fn(T)) -> Option<T>;
      fn zip<U>(self, other: Iterator<U>) -> Iterator<(T, U)>; fn rev(self) -> Self; fn cloned(self) -> Self; fn copied(self) -> Self; fn peekable(self) -> Self;
      fn skip(self, count: _) -> Self; fn take(self, count: _) -> Self; fn chain(self, more: _) -> Self;
      fn filter(self, f: fn(T)) -> Self; fn take_while(self, f: fn(T)) -> Self; fn enumerate(self) -> Iterator<(usize, T)>;
      fn map<U>(self, f: fn(T) -> U) -> Iterator<U>; fn filter_map<U>(self, f: fn(T) -> Option<U>) -> Iterator<U>;
      fn flat_map(self, f: fn(T)) -> _; fn for_each(self, f: fn(T)); fn any(self, f: fn(T)) -> bool;
      fn all(self, f: fn(T)) -> bool; fn position(self, f: fn(T)) -> _; fn fold(self, start: _, f: fn(_, T)) -> _;
      fn max_by_key(self, f: fn(T)) -> Option<T>; fn min_by_key(self, f: fn(T)) -> Option<T>;
      fn max_by(self, f: fn(T, T)) -> Option<T>; fn min_by(self, f: fn(T, T)) -> Option<T>;
    }
    type IntoIterator<T> = Iterator<T>;
    struct Vec<T> { __element: T, __index: T }
    impl<T> Vec<T> {
      fn iter(self) -> Iterator<T>; fn iter_mut(self) -> Iterator<T>; fn into_iter(self) -> Iterator<T>;
      fn drain(self, range: _) -> Iterator<T>; fn first(self) -> Option<T>; fn last(self) -> Option<T>;
      fn last_mut(self) -> Option<T>; fn pop(self) -> Option<T>; fn pop_front(self) -> Option<T>; fn front(self) -> Option<T>;
      fn get(self, at: _) -> Option<T>; fn get_mut(self, at: _) -> Option<T>; fn retain(self, f: fn(T));
      fn chunks(self, size: _) -> Iterator<Self>; fn windows(self, size: _) -> Iterator<Self>; fn to_vec(self) -> Self;
      fn as_slice(self) -> Self; fn swap_remove(self, at: _) -> T;
      fn sort_by_key(self, f: fn(T)); fn sort_by(self, f: fn(T, T));
    }
    type VecDeque<T> = Vec<T>; type HashSet<T> = Vec<T>; type BTreeSet<T> = Vec<T>;
    struct HashMap<K, V> { __element: (K, V), __index: V }
    impl<K, V> HashMap<K, V> {
      fn get(self, key: _) -> Option<V>; fn get_mut(self, key: _) -> Option<V>; fn remove(self, key: _) -> Option<V>;
      fn keys(self) -> Iterator<K>; fn values(self) -> Iterator<V>; fn values_mut(self) -> Iterator<V>;
      fn iter(self) -> Iterator<(K, V)>; fn iter_mut(self) -> Iterator<(K, V)>; fn into_iter(self) -> Iterator<(K, V)>;
      fn into_values(self) -> Iterator<V>; fn entry(self, key: _) -> Entry<K, V>;
    }
    struct Entry<K, V>;
    impl<K, V> Entry<K, V> {
      fn or_default(self) -> V; fn or_insert(self, value: _) -> V; fn or_insert_with(self, make: _) -> V;
      fn and_modify(self, f: fn(V)) -> Self;
    }
    type BTreeMap<K, V> = HashMap<K, V>;
    struct Mutex<T>;
    impl<T> Mutex<T> {
      fn lock(self) -> Result<T>; fn read(self) -> Result<T>; fn write(self) -> Result<T>;
      fn borrow(self) -> T; fn borrow_mut(self) -> T;
    }
    type RwLock<T> = Mutex<T>; type RefCell<T> = Mutex<T>;`,
  globals: words(`Option Result Vec String Box Some None Ok Err Iterator IntoIterator FromIterator DoubleEndedIterator
    ExactSizeIterator Extend Default Clone Copy Send Sync Sized Drop Fn FnMut FnOnce From Into TryFrom TryInto AsRef AsMut
    ToOwned ToString PartialEq Eq PartialOrd Ord Future IntoFuture drop size_of size_of_val align_of
    ${NUMBERS.slice(0, -1).join(" ")} bool char str`),
  universalMembers: words(`clone clone_from default from into try_from try_into to_string to_owned eq ne cmp partial_cmp
    lt le gt ge hash fmt borrow borrow_mut as_ref serialize deserialize`),
  allMembers: {
    Nothing: new Set(),
    Future: words("map then boxed fuse into_future"),
    Option: words(`${SHARED_BY_WRAPPERS} is_some is_none is_none_or xor zip unzip insert replace take_if get_or_insert
      get_or_insert_with as_slice min max`),
    Result: words(`${SHARED_BY_WRAPPERS} is_ok is_err is_ok_and is_err_and err unwrap_err expect_err inspect_err`),
  },
  importedMethods: {
    Write: words("write_fmt write_all write_char"),
    Read: words("read_to_end read_exact"),
    BufRead: words("read_until fill_buf"),
    FromStr: words("from_str"),
  },
  checksItems: true,
  families: {
    ...Object.fromEntries(NUMBERS.map((name) => [name, "number"])),
    String: "text",
    bool: "boolean",
    Vec: "list",
    Option: "wrapper",
    Result: "wrapper",
    Duration: "opaque",
    Path: "opaque",
    Future: "pending",
    Nothing: "nothing",
  },
  converts: (actual, expected) => actual === expected || actual === "number" || expected === "number",
};
