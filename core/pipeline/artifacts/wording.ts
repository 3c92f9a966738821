import type { SettingValue } from "../../config/settings.ts";

/** The language that a project's artifacts are written in. */
export type Language = SettingValue<"language">;

const ENGLISH = {
  assumptions: "Assumptions",
  tasks: "Tasks",
  role: "Role",
  size: "Size",
  dependsOn: "Depends on",
  scopes: "Scopes",
  criteria: "Criteria",
  none: "none",
  buildAll: "Build all of the spec.",
};

/** What fmg itself writes into artifacts. The parsers read either language, whichever is set. */
export const WORDING: Record<Language, typeof ENGLISH> = {
  en: ENGLISH,
  es: {
    assumptions: "Supuestos",
    tasks: "Tareas",
    role: "Rol",
    size: "Tamaño",
    dependsOn: "Depende de",
    scopes: "Ámbitos",
    criteria: "Criterios",
    none: "ninguno",
    buildAll: "Construye toda la especificación.",
  },
};
