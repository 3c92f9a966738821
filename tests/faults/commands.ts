// The parsers of parsers.ts as the built binary reaches them. Its runtime has another regular expression engine than Deno.
import { CLIENTS } from "../../core/clients/index.ts";
import { FMG } from "../harness.ts";
import { Hub, madeUp } from "../sync/team.ts";

/** A refusal is fine. These are the signs of a crash that fmg caught, in a command or in a hook. */
const CRASH = /INTERNAL_ERROR|TypeError|RangeError|is not a function|is not an object|call stack/;

/** The table of `parsers`, each replaced by a function that runs a command on a text, and throws if that crashes. */
export function commandsIn(sandbox, parsers) {
  const hub = new Hub(sandbox), repo = hub.clone("east");
  repo.fmg(
    "work begin --name ana --summary Pay --scope file:src/**=modify --scope symbol:Pay=modify --scope api:/users=modify",
  );
  const run = (args, input) => {
    const { code, stdout, stderr } = repo.exec(FMG, args, { input });
    if (code === null || code > 2 || CRASH.test(stdout + stderr)) {
      throw new Error(`exit ${code}: ${stdout}${stderr}`.slice(0, 400));
    }
  };
  const hook = (client, event) => run(["hook", "pre-tool", "--client", client], event);
  const call = (client, tool_name, input) => (text) =>
    hook(client, JSON.stringify({ session_id: "s", cwd: repo.path, tool_name, tool_input: input(text) }));
  /** Runs a command with the text in one file, and takes it out again. */
  const reading = (path, line, beside = {}) => (text) => {
    repo.write({ ...beside, [path]: text });
    try {
      run(line.split(" "));
    } finally {
      repo.write({ [path]: null });
    }
  };
  const sample = (name) => parsers[name][0];
  const feature = { "a/spec.md": sample("spec"), "a/plan.md": sample("plan"), "a/tasks.md": sample("tasks") };
  // No argument can hold a NUL.
  const scope = (text) => run(["conflicts", "check", "--intent=Plan", `--scope=${text.replaceAll("\0", "")}`]);
  let events = 0;
  const commands = {
    "file scope": scope,
    "symbol scope": scope,
    "api scope": scope,
    "patch": call("codex", "apply_patch", (command) => ({ command })),
    "shell command": call("claude", "Bash", (command) => ({ command })),
    "written file": call("claude", "Write", (content) => ({ file_path: "src/a.ts", content })),
    "hook event": (text) => hook(CLIENTS[events++ % CLIENTS.length].name, text.replaceAll("/repo", repo.path)),
    "spec": reading("a/spec.md", "spec analyze a", feature),
    "spec's quality": reading("a/spec.md", "spec checklist a/spec.md"),
    "plan": reading("a/plan.md", "spec analyze a", feature),
    "tasks": reading("a/tasks.md", "spec analyze a", feature),
    "constitution": reading(".sdd/constitution.md", "constitution show"),
    "Spec Kit": reading("specs/001-a/spec.md", "import specs/001-a --format speckit"),
    "OpenSpec": reading("change/specs/a/spec.md", "import change --format openspec"),
    "FORGE": reading("001-b/spec.md", "import 001-b --format forge"),
    "glossary": reading(".sdd/glossary.md", "glossary list"),
    "ADR": reading("docs/adr/0001-a.md", "decisions list"),
    "role": reading(".sdd/roles/writer.md", "team list"),
    "config": reading(".sdd/sdd.config.yaml", "config validate"),
    "sync payload": (text) => (hub.publish(madeUp("cln", 1), text), run(["sync"])),
  };
  return Object.fromEntries(Object.entries(commands).map(([name, command]) => [name, parsers[name].with(1, command)]));
}
