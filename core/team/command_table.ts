import type { Language } from "../pipeline/artifacts/wording.ts";
import adr from "./commands/adr.md" with { type: "text" };
import analyze from "./commands/analyze.md" with { type: "text" };
import build from "./commands/build.md" with { type: "text" };
import canary from "./commands/canary.md" with { type: "text" };
import checklist from "./commands/checklist.md" with { type: "text" };
import clarify from "./commands/clarify.md" with { type: "text" };
import compactMemory from "./commands/compact-memory.md" with { type: "text" };
import compliance from "./commands/compliance.md" with { type: "text" };
import compress from "./commands/compress.md" with { type: "text" };
import configure from "./commands/configure.md" with { type: "text" };
import constitution from "./commands/constitution.md" with { type: "text" };
import defects from "./commands/defects.md" with { type: "text" };
import deploy from "./commands/deploy.md" with { type: "text" };
import design from "./commands/design.md" with { type: "text" };
import discover from "./commands/discover.md" with { type: "text" };
import exporting from "./commands/export.md" with { type: "text" };
import glossary from "./commands/glossary.md" with { type: "text" };
import help from "./commands/help.md" with { type: "text" };
import implement from "./commands/implement.md" with { type: "text" };
import importing from "./commands/import.md" with { type: "text" };
import interpret from "./commands/interpret.md" with { type: "text" };
import map from "./commands/map.md" with { type: "text" };
import mode from "./commands/mode.md" with { type: "text" };
import newAgent from "./commands/new-agent.md" with { type: "text" };
import newApp from "./commands/new-app.md" with { type: "text" };
import newMcp from "./commands/new-mcp.md" with { type: "text" };
import next from "./commands/next.md" with { type: "text" };
import optimize from "./commands/optimize.md" with { type: "text" };
import plan from "./commands/plan.md" with { type: "text" };
import qa from "./commands/qa.md" with { type: "text" };
import release from "./commands/release.md" with { type: "text" };
import retro from "./commands/retro.md" with { type: "text" };
import snapshot from "./commands/snapshot.md" with { type: "text" };
import specify from "./commands/specify.md" with { type: "text" };
import start from "./commands/start.md" with { type: "text" };
import status from "./commands/status.md" with { type: "text" };
import tasks from "./commands/tasks.md" with { type: "text" };
import verify from "./commands/verify.md" with { type: "text" };

/** How a command shows in one language: its name, what it does, and what may follow the name. */
export type Label = [name: string, description: string, hint?: string];

/** A command that comes with fmg. Its one text serves every client and both languages. */
export interface BuiltInCommand extends Record<Language, Label> {
  text: string;
}

/** Every built-in command, by its key, in the order of the help. The Spanish names are FORGE's. */
export const COMMANDS: Record<string, BuiltInCommand> = {
  "start": {
    text: start,
    en: ["forge", "Say what you want in your own words", "what you want"],
    es: ["forge", "Di lo que quieres con tus palabras", "lo que quieres"],
  },
  "next": {
    text: next,
    en: ["sdd.next", "Propose the next step", "feature"],
    es: ["sdd", "Propone el siguiente paso", "función"],
  },
  "constitution": {
    text: constitution,
    en: ["sdd.constitution", "Write the principles that all work must keep", "change"],
    es: ["sdd.constitucion", "Escribe los principios que todo trabajo debe cumplir", "cambio"],
  },
  "configure": {
    text: configure,
    en: ["sdd.configure", "Show the settings, or prepare a change", "change"],
    es: ["sdd.configurar", "Muestra los ajustes o prepara un cambio", "cambio"],
  },
  "discover": {
    text: discover,
    en: ["sdd.discover", "Sharpen a vague idea with a few questions", "idea"],
    es: ["sdd.descubrir", "Afina una idea vaga con unas preguntas", "idea"],
  },
  "interpret": {
    text: interpret,
    en: ["sdd.interpret", "Check how an idea was understood", "idea"],
    es: ["sdd.interpretar", "Comprueba cómo se entendió una idea", "idea"],
  },
  "design": {
    text: design,
    en: ["sdd.design", "Design the flow and the screens", "idea"],
    es: ["sdd.diseñar", "Diseña el flujo y las pantallas", "idea"],
  },
  "build": {
    text: build,
    en: ["sdd.build", "Do every step that is left, through to the code", "idea or feature"],
    es: ["sdd.construir", "Hace todos los pasos que faltan, hasta el código", "idea o función"],
  },
  "specify": {
    text: specify,
    en: ["sdd.specify", "Write down what a change must do", "change"],
    es: ["sdd.especificar", "Escribe lo que debe hacer un cambio", "cambio"],
  },
  "import": {
    text: importing,
    en: ["sdd.import", "Start from an issue or a document", "path or address"],
    es: ["sdd.importar", "Parte de una incidencia o un documento", "ruta o dirección"],
  },
  "clarify": {
    text: clarify,
    en: ["sdd.clarify", "Settle what is unclear, or change what will be built", "change"],
    es: ["sdd.aclarar", "Aclara las dudas o cambia lo que se construirá", "cambio"],
  },
  "checklist": {
    text: checklist,
    en: ["sdd.checklist", "Grade what was written before you approve it", "feature"],
    es: ["sdd.checklist", "Evalúa lo escrito antes de aprobarlo", "función"],
  },
  "plan": {
    text: plan,
    en: ["sdd.plan", "Plan how to build it", "feature, or approve"],
    es: ["sdd.planificar", "Planifica cómo construirlo", "función, o aprobar"],
  },
  "tasks": {
    text: tasks,
    en: ["sdd.tasks", "Split the plan into tasks", "feature"],
    es: ["sdd.tareas", "Divide el plan en tareas", "función"],
  },
  "analyze": {
    text: analyze,
    en: ["sdd.analyze", "Check that the goal, the plan and the tasks agree", "feature"],
    es: ["sdd.analizar", "Comprueba que el objetivo, el plan y las tareas concuerdan", "función"],
  },
  "implement": {
    text: implement,
    en: ["sdd.implement", "Build the tasks", "continue, or a task"],
    es: ["sdd.implementar", "Construye las tareas", "continuar, o una tarea"],
  },
  "qa": {
    text: qa,
    en: ["sdd.qa", "Try the result as its user would", "feature"],
    es: ["sdd.qa", "Prueba el resultado como lo haría su usuario", "función"],
  },
  "verify": {
    text: verify,
    en: ["sdd.verify", "Prove that the result does what was agreed", "feature"],
    es: ["sdd.verificar", "Demuestra que el resultado cumple lo acordado", "función"],
  },
  "deploy": {
    text: deploy,
    en: ["sdd.deploy", "Get ready to put it online"],
    es: ["sdd.desplegar", "Prepara la puesta en marcha"],
  },
  "canary": {
    text: canary,
    en: ["sdd.canary", "Watch its health once it is online", "how long"],
    es: ["sdd.canary", "Vigila su salud una vez en marcha", "cuánto tiempo"],
  },
  "snapshot": {
    text: snapshot,
    en: ["sdd.snapshot", "Refresh the summary of the product"],
    es: ["sdd.snapshot", "Actualiza el resumen del producto"],
  },
  "retro": {
    text: retro,
    en: ["sdd.retro", "Record what worked and what hurt", "feature"],
    es: ["sdd.retro", "Anota qué funcionó y qué no", "función"],
  },
  "release": {
    text: release,
    en: ["sdd.release", "Prepare a version and its notes", "version"],
    es: ["sdd.release", "Prepara una versión y sus notas", "versión"],
  },
  "status": {
    text: status,
    en: ["sdd.status", "Show progress, cost and what comes next", "feature"],
    es: ["sdd.estado", "Muestra el avance, el coste y lo que sigue", "función"],
  },
  "glossary": {
    text: glossary,
    en: ["sdd.glossary", "Add and look up the project's terms", "term"],
    es: ["sdd.glosario", "Añade y busca los términos del proyecto", "término"],
  },
  "adr": {
    text: adr,
    en: ["sdd.adr", "Record and look up design decisions", "decision or question"],
    es: ["sdd.adr", "Registra y busca decisiones de diseño", "decisión o pregunta"],
  },
  "map": {
    text: map,
    en: ["sdd.map", "Explain how the code is laid out", "path or name"],
    es: ["sdd.mapear", "Explica cómo está organizado el código", "ruta o nombre"],
  },
  "compress": {
    text: compress,
    en: ["sdd.compress", "Shorten a file that agents always read", "file"],
    es: ["sdd.comprimir", "Acorta un archivo que los agentes leen siempre", "archivo"],
  },
  "compact": {
    text: compress,
    en: ["sdd.compact", "The same as compress", "file"],
    es: ["sdd.compact", "Lo mismo que comprimir", "archivo"],
  },
  "optimize": {
    text: optimize,
    en: ["sdd.optimize", "Find ways to spend less"],
    es: ["sdd.optimizar", "Busca formas de gastar menos"],
  },
  "compact-memory": {
    text: compactMemory,
    en: ["sdd.compact-memory", "Remove repeats from the team's notes"],
    es: ["sdd.optimizar-memoria", "Quita las repeticiones de las notas del equipo"],
  },
  "defects": {
    text: defects,
    en: ["sdd.defects", "Report how often work had to be redone"],
    es: ["sdd.defect-report", "Informa de cuánto trabajo hubo que rehacer"],
  },
  "compliance": {
    text: compliance,
    en: ["sdd.compliance", "Find gaps against GDPR, SOC 2, ISO 27001 or HIPAA", "standard"],
    es: ["sdd.compliance", "Busca carencias frente a RGPD, SOC 2, ISO 27001 o HIPAA", "norma"],
  },
  "export": {
    text: exporting,
    en: ["sdd.export", "Hand the project to another tool or team", "format"],
    es: ["sdd.exportar", "Entrega el proyecto a otra herramienta o equipo", "formato"],
  },
  "mode": {
    text: mode,
    en: ["sdd.mode", "Show or change how thorough the team is", "normal, fast or prototype"],
    es: ["sdd.modo", "Muestra o cambia el rigor del equipo", "normal, rapido o prototipo"],
  },
  "new-agent": {
    text: newAgent,
    en: ["sdd.new-agent", "Add a role to the team", "what it should do"],
    es: ["sdd.crear-agente", "Añade un rol al equipo", "lo que debe hacer"],
  },
  "new-mcp": {
    text: newMcp,
    en: ["sdd.new-mcp", "Make a server that gives agents new tools", "what it should do"],
    es: ["sdd.crear-mcp", "Crea un servidor que da herramientas a los agentes", "lo que debe hacer"],
  },
  "new-app": {
    text: newApp,
    en: ["sdd.new-app", "Make a small app from a description", "description"],
    es: ["sdd.crear-app", "Crea una aplicación pequeña a partir de una descripción", "descripción"],
  },
  "help": {
    text: help,
    en: ["sdd.help", "Explain the commands", "command or goal"],
    es: ["sdd.ayuda", "Explica los comandos", "comando u objetivo"],
  },
};
