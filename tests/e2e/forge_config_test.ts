import assert from "node:assert/strict";
import { scenario } from "../harness.ts";

const FILE = ".sdd/sdd.config.yaml";

/** Every section and kind of key that FORGE documents. */
const FORGE = `idioma: español
perfil: experto
llm: {provider: stub, model: sonnet, api_key: not-shown, base_url: "", api_version: }
agentes:
  critico: {activo: true, modelo: opus, descripcion: Duda, timeout_ms: 120000}
rutas: {raiz_sdd: .sdd}
comportamiento:
  deteccion_tamano_automatica: true
  ruta_rapida_micro: false
  requerir_aprobacion_plan: true
  requerir_aprobacion_tareas: false
  versionado_constitucion: true
  numeracion_especificaciones: fecha
  marcador_clarificacion: "[NECESITA_ACLARACION]"
  marcador_pendiente: "[PENDIENTE]"
  marcador_decidir: "[POR_DECIDIR]"
  flujo_minimo: true
  requiere_analizar: true
  requiere_verificar: true
control_versiones: {sistema: git}
calidad:
  cobertura_tests_minima: 80
  permitir_warnings_lint: false
  permitir_codigo_comentado: false
  longitud_funcion_maxima: 50
  longitud_archivo_maxima: 400
protecciones:
  no_tocar_archivos: [".env*"]
  comandos_prohibidos: [terraform destroy]
  requerir_confirmacion: [git push]
  ramas_protegidas: [main, master, develop, release, production, staging]
figma: {enabled: false}
mapeos: {enabled: true}
memoria: {umbral_bytes: 50000, backend: markdown, recuperacion_por_defecto: 5}
sesion:
  modo: rapido
  omitir_pasos: []
compresion: {enabled: true}
observabilidad: {consumo_max_mb: 10}
circuit_breaker: {nivel: local}
session_budget: {alerta_usd: 1, maximo_usd: 4}
routing: {usar_complexity_ir: true}
guardrails: {write_safety: true}
ignore_patterns: []
`;

scenario("each of FORGE's keys acts, or is told what replaces it", (sandbox) => {
  const repo = sandbox.repo({ [FILE]: FORGE }), value = (key) => repo.fmg(`config get ${key}`).value;
  assert.deepEqual(
    ["language", "profile", "mode", "sesion.modo", "pipeline.allow_quick", "memory.backend", "budget.max_usd"].map(
      value,
    ),
    ["es", "expert", "fast", "fast", false, "markdown", 4],
  );
  const { problems } = repo.json("config validate").data, dropped = problems.filter(({ level }) => level === "unknown");
  assert.deepEqual(problems.filter(({ level }) => level === "error"), []);
  assert.deepEqual(dropped.filter(({ message }) => !/is FORGE's, and does not act: .{20}/.test(message)), []);
  assert.match(dropped[2].message, /^"agentes.critico.timeout_ms" .* llm.timeout_seconds/);
  assert.doesNotMatch(JSON.stringify(problems), /not-shown/);
  assert.match(repo.run("team list").stderr, /^(warning: .*\n){4}warning: 22 more do not act/);
  assert.match(repo.refuses("INVALID_INPUT", "config set rutas.raiz_sdd x"), /the places are fixed/);
  assert.match(repo.write({ [FILE]: "sesion: {mood: x}" }).run("config validate").stdout, /is not a setting/);
  assert.match(repo.write({ [FILE]: "idioma: fr" }).refuses("INVALID_INPUT", "team list"), /one of "en", "es"/);
});
