/** The branches that may not be force-pushed or deleted, unless the config names others. */
export const PROTECTED_BRANCHES = [
  "main",
  "master",
  "trunk",
  "develop",
  "release",
  "release/*",
  "production",
  "staging",
];

/** The roles that may not write, unless the config names others: each in English and in Spanish. */
export const READ_ONLY_ROLES = [
  ["architect", "arquitecto"],
  ["critic", "critico"],
  ["reviewer", "revisor"],
  ["security", "seguridad"],
  ["data-advisor", "asesor-datos"],
  ["api-designer", "disenador-api"],
  ["researcher", "investigador"],
].flat();
