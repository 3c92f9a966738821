import { enclosingSymbols, ownerOf } from "../../code_symbols.ts";
import { type Language, words } from "../../language.ts";
import { withoutGuardedUses } from "../shared/guarded_uses.ts";
import { factsOf } from "../shared/handlers.ts";
import { isInsideOwner, markNamesakes, namespaceOf } from "../shared/namespaces.ts";
import { CALLS } from "./calls.ts";
import { DEFINITIONS } from "./definitions.ts";
import { EXPRESSIONS } from "./expressions.ts";
import { enclosingModules, findLoadedElsewhere, findModule, reopeningFiles } from "./loading.ts";

const HANDLERS = { ...EXPRESSIONS, ...CALLS, ...DEFINITIONS };

const EXISTENCE_TEST = /\b(?:respond_to|(?:const_|method_)?defined)\?[ (]+:*(?:\w+::)*([@\w]+[?!=]?)/g;

/** Ruby. Constants are in the type space, instance methods in the method space, and class methods in the value space. */
export const ruby: Language = {
  name: "ruby",
  grammars: { ".rb": "ruby", ".rake": "ruby" },
  manifests: /^Gemfile$|\.gemspec$/,
  library: {
    source: "",
    globals: words(
      `Object BasicObject Kernel Module Class Comparable Enumerable Enumerator Struct Data String Symbol Integer Float
      Numeric Rational Array Hash Set Range Regexp Time File Dir IO Math Process Signal Thread Mutex Queue Proc Method
      Random Marshal Encoding Exception StandardError RuntimeError ArgumentError TypeError KeyError IndexError IOError
      NameError NoMethodError RangeError NotImplementedError LoadError FrozenError ZeroDivisionError StopIteration ENV ARGV
      Pathname Tempfile Socket BasicSocket TCPServer TCPSocket UNIXServer UNIXSocket IPAddr Net OpenSSL Timeout CGI Zlib
      Gem`,
    ),
    universalMembers: words(
      `to_s inspect hash eql? equal? dup clone freeze frozen? nil? is_a? kind_of? instance_of? respond_to? class send
      public_send method methods tap then itself display object_id extend to_json to_yaml as_json to_param present? blank?
      presence try puts print p pp format sprintf printf raise fail warn loop lambda proc rand sleep exit abort open gets
      system spawn fork load require catch throw test select binding caller initialize new allocate`,
    ),
  },
  bareMembers: "all",
  findModule,
  enclosingModules,
  findGlobal: findLoadedElsewhere,
  extensionFiles: reopeningFiles,

  extract(tree) {
    const facts = factsOf(tree, HANDLERS);
    markNamesakes(facts);
    return withoutGuardedUses(facts, tree.source.matchAll(EXISTENCE_TEST).map(([, name]) => name!));
  },

  canAccess(symbol, from, inherits) {
    if (symbol.definition.kind === "export") {
      const module = namespaceOf(symbol.definition, symbol.file.facts).split("::").at(-1);
      return enclosingSymbols(from.file, from.scope).some(({ definition }) => definition.name === module);
    }
    return !ownerOf(symbol) || isInsideOwner(symbol, from) || inherits();
  },
};
