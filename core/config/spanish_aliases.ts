import { isBuiltIn } from "../pipeline/roles.ts";
import { withoutAccents } from "../without_accents.ts";

/** FORGE's Spanish words, without their accents, and the English ones that they stand for. */
const ALIASES = new Map(Object.entries({
  // Sections and keys of the config
  "agentes": "roles",
  "activo": "active",
  "modelo": "model",
  "comportamiento": "pipeline",
  "requerir_aprobacion_plan": "approve_plan",
  "requerir_aprobacion_tareas": "approve_tasks",
  "ruta_rapida_micro": "allow_quick",
  "numeracion_especificaciones": "numbering",
  "calidad": "quality",
  "cobertura_tests_minima": "coverage_minimum",
  "longitud_funcion_maxima": "max_function_lines",
  "longitud_archivo_maxima": "max_file_lines",
  "protecciones": "guard",
  "no_tocar_archivos": "protected_files",
  "comandos_prohibidos": "denied_commands",
  "ramas_protegidas": "protected_branches",
  "session_budget": "budget",
  "maximo_usd": "max_usd",
  "alerta_usd": "warn_usd",
  "idioma": "language",
  "perfil": "profile",
  "sesion": "session",
  "modo": "mode",
  "descripcion": "description",
  "herramientas": "tools",
  "memoria": "memory",
  "umbral_bytes": "compact_bytes",
  "recuperacion_por_defecto": "recall",
  // Values
  "espanol": "es",
  "spanish": "es",
  "castellano": "es",
  "ingles": "en",
  "english": "en",
  "guiado": "guided",
  "experto": "expert",
  "rapido": "fast",
  "prototipo": "prototype",
  "fecha": "date",
  "secuencial": "sequential",
  "ambos": "both",
  // Roles
  "arquitecto": "architect",
  "asesor-datos": "data-advisor",
  "disenador-api": "api-designer",
  "desarrollador-backend": "backend",
  "desarrollador-frontend": "frontend",
  "revisor": "reviewer",
  "seguridad": "security",
  "critico": "critic",
  "investigador": "researcher",
  "architecture-designer": "stack-designer",
  "operaciones": "ops",
  "documentador": "docs-writer",
  // Artifacts, and the headings and fields in them
  "especificacion": "spec",
  "tareas": "tasks",
  "supuestos": "assumptions",
  "criterios": "criteria",
  "criterios de aceptacion": "acceptance criteria",
  "comprobaciones": "checks",
  "agente": "role",
  "rol": "role",
  "depende de": "depends on",
  "ambitos": "scopes",
  "tamano": "size",
  "suposiciones": "assumptions",
  "dependencias": "depends on",
  "ambito": "scopes",
  "alcances": "scopes",
  "pequeno": "small",
  "pequena": "small",
  "mediano": "medium",
  "mediana": "medium",
  "grande": "large",
  "biblioteca": "library",
  "otro": "other",
  "ninguno": "none",
  "ninguna": "none",
}));

/** The English for one of FORGE's Spanish words, in any letter case. Any other word stays as it is. */
export function inEnglish(word: string): string {
  return ALIASES.get(withoutAccents(word.trim().toLowerCase())) ?? word;
}

/** The English for FORGE's name of a role. A project's own role keeps its name, whatever that means. */
export function roleInEnglish(name: string): string {
  return isBuiltIn(inEnglish(name)) ? inEnglish(name) : name;
}

/** A dotted key in English. What follows "checks" or "prices" is the user's own name for something. */
export function keyInEnglish(key: string): string {
  if (/^(checks|prices)\./i.test(key)) return key;
  const words = key.split("."), isOfRole = /^roles$/i.test(inEnglish(words[0]!));
  return words.map((word, index) => isOfRole && index === 1 ? roleInEnglish(word) : inEnglish(word)).join(".")
    .replace(/^session\.(?=mode$)/i, "");
}
