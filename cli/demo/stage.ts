import { dirname, join } from "node:path";
import { FmgError } from "../../core/fmg_error.ts";
import { fs } from "../../core/platform/fs.ts";
import { selfCommand } from "../../core/platform/self_command.ts";
import { childEnvironment, spawnSync } from "../../core/platform/spawn.ts";
import { commandLine } from "../layout.ts";
import { paint, unpainted } from "../style.ts";

/** A scratch folder in which a demo runs real commands, apart from the user's repositories and Git settings. */
export class Stage {
  readonly folder: string = fs.realpathSync(fs.mkdtempSync(join(process.env.TMPDIR || "/tmp", "fmg-demo-")));
  readonly steps: { command: string; exit_code: number; output: string }[] = [];

  constructor(readonly show: (text: string) => void) {}

  narrate(text: string): void {
    this.show(`\n${paint("bold", `# ${text}`)}\n`);
  }

  /** Writes files below `place`, or with null deletes them. */
  write(place: string, files: Record<string, string | null>): void {
    for (const [name, text] of Object.entries(files)) {
      const path = join(this.folder, place, name);
      fs.mkdirSync(dirname(path), { recursive: true });
      if (text === null) fs.rmSync(path);
      else fs.writeFileSync(path, text);
    }
  }

  /** Runs a command in `place` in view of the user, and gives its output. Any other exit code than `expected` is a fault. */
  run(place: string, argv: string[], expected = 0): string {
    this.show(`${paint("dim", `${place} $`)} ${commandLine(argv)}\n`);
    const output = this.quietly(place, argv, expected);
    this.show(output);
    this.steps.push({ command: commandLine(argv), exit_code: expected, output: unpainted(output) });
    return unpainted(output);
  }

  /** Like {@link run}, for what only sets the scene. */
  quietly(place: string, [name, ...args]: string[], expected = 0): string {
    const [program, ...start] = name === "fmg" ? selfCommand() : [name!];
    const colour = paint("bold", "x") === "x" ? "0" : "1";
    const identity = { GIT_AUTHOR_NAME: "demo", GIT_COMMITTER_NAME: "demo", EMAIL: "demo@example.invalid" };
    const isolation = {
      GIT_CONFIG_GLOBAL: "/dev/null",
      GIT_CONFIG_NOSYSTEM: "1",
      FOREMERGE_DB: "",
      XDG_CACHE_HOME: join(this.folder, "cache"),
    };
    const offline = { FORGE_LLM_PROVIDER: "stub", FORGE_BUDGET_USD: "", FMG_WORKER: "" };
    const { status, stdout, stderr, error } = spawnSync(program!, [...start, ...args], {
      cwd: join(this.folder, place),
      env: { ...childEnvironment(), FORCE_COLOR: colour, ...identity, ...isolation, ...offline },
    });
    if (status === expected) return `${stderr}${stdout}`;
    const why = error?.message ?? `exit code ${status}: ${stdout}${stderr}`;
    throw new FmgError("INTERNAL_ERROR", `The demo stopped at "${commandLine([name!, ...args])}": ${why}`);
  }

  commit(place: string, message: string, files: Record<string, string | null>): void {
    this.write(place, files);
    this.quietly(place, ["git", "add", "--all"]);
    this.run(place, ["git", "commit", "--quiet", "--message", message]);
  }

  remove(): void {
    fs.rmSync(this.folder, { recursive: true, force: true });
  }
}
