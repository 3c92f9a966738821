/**
 * FORGE's keys that fmg has no setting for, and what takes their place. Each pattern matches a key or a whole section,
 * once its words are in English.
 */
const REPLACED: [key: RegExp, instead: string][] = [
  [/^llm\.api_key$/, "a key never belongs in a tracked file. Set the provider's variable, such as ANTHROPIC_API_KEY"],
  [/^roles\.[^.]+\.description$/, 'give the role a "description" in its file under .sdd/roles/'],
  [/^roles\.[^.]+\.timeout_ms$/, "use llm.timeout_seconds and llm.max_steps, which hold for every role"],
  [/^rutas$/, "the places are fixed: .sdd/specs/, .sdd/constitution.md, and the ledger for all state"],
  [
    /^pipeline\.(deteccion_tamano_automatica|flujo_minimo)$/,
    'a small change takes "fmg run --quick" (pipeline.allow_quick)',
  ],
  [/^pipeline\.versionado_constitucion$/, "Git keeps the versions of .sdd/constitution.md"],
  [
    /^pipeline\.marcador_\w+$/,
    "open questions go into ir.json, and those without an answer into the spec's assumptions",
  ],
  [/^pipeline\.requiere_analizar$/, 'tasks are always checked against the spec, and "fmg spec analyze" tells more'],
  [/^pipeline\.requiere_verificar$/, "every feature is verified"],
  [/^control_versiones$/, "each feature gets a Git branch, and each task a commit. See landing.strategy"],
  [/^quality\.permitir_(warnings_lint|codigo_comentado)$/, "make your linter a check, under checks.NAME"],
  [/^guard\.requerir_confirmacion$/, "the guard allows or denies. Use guard.denied_commands, or your client's prompts"],
  [/^figma$/, "name Figma's MCP server under mcp_servers, and give it to the roles that need it"],
  [/^(mapeos|ignore_patterns)$/, '"fmg map" is always current, and leaves out what Git ignores'],
  [/^session\.omitir_pasos$/, "no stage can be skipped. Use mode, roles.NAME.active or --quick"],
  [/^compresion$/, 'context is kept within llm.context_tokens, and "fmg notes compact" shortens the notes'],
  [/^observabilidad$/, 'the activity log rotates by itself, and "fmg logs" reads it'],
  [/^circuit_breaker$/, "use breaker.failures and breaker.open_seconds. The guard's rules are under guard.rules"],
  [/^routing$/, "give a role its model with roles.NAME.model"],
  [/^guardrails$/, 'the guard is on unless guard.rules says otherwise, and "fmg scan" checks imports'],
];

/** FORGE's sections that fmg lacks, though some of their keys act under another name. */
export const FORGE_SECTIONS = ["session"];

/** What takes the place of one of FORGE's keys, if it is one that does not act. */
export function replacementOf(key: string): string | undefined {
  const lower = key.toLowerCase(), section = lower.split(".")[0]!;
  return REPLACED.find(([pattern]) => pattern.test(lower) || pattern.test(section))?.[1];
}
