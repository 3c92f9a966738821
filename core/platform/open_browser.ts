import { childEnvironment } from "./spawn.ts";

/** An opener that finds no browser gives up well within this. One that is the browser itself stays. */
const START_MS = 3000;

/** Opens `url` with $BROWSER or the system's opener. It gives null if that seems to work, and otherwise why not. */
export function openBrowser(url: string): Promise<string | null> {
  const program = process.env.BROWSER || (process.platform === "darwin" ? "open" : "xdg-open");
  const child = process.getBuiltinModule("node:child_process")
    .spawn(program, [url], { env: childEnvironment(), detached: true, stdio: "ignore" });
  return new Promise((resolve) => {
    child.on("error", () => resolve(`there is no "${program}" to start`));
    child.on("exit", (code) => resolve(code === 0 ? null : `"${program}" failed`));
    setTimeout(() => resolve(null), START_MS);
  });
}
