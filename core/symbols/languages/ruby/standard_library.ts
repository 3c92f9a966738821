import { words } from "../../language.ts";

/** The constants that requiring a standard library gives, with those of the others listed here that it may load. */
export const STANDARD_LIBRARIES = new Map(
  Object.entries({
    base64: "Base64",
    benchmark: "Benchmark",
    bigdecimal: "BigDecimal",
    csv: "CSV Date DateTime Forwardable StringIO",
    date: "Date DateTime",
    digest: "Digest",
    erb: "ERB",
    fileutils: "FileUtils",
    forwardable: "Forwardable",
    json: "JSON OpenStruct",
    logger: "Logger FileUtils",
    optparse: "OptionParser",
    ostruct: "OpenStruct",
    securerandom: "SecureRandom",
    set: "Set",
    shellwords: "Shellwords",
    singleton: "Singleton",
    stringio: "StringIO",
    time: "Date DateTime",
    uri: "URI",
    yaml: "YAML Psych Date DateTime StringIO",
  }).map(([library, constants]) => [library, words(constants)]),
);
