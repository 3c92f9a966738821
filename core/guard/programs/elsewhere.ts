import { resolve } from "node:path";
import type { Mount, Shell } from "../shell/shell.ts";
import { UNKNOWN } from "../unknown_text.ts";
import { Arguments } from "./arguments.ts";
import type { Programs } from "./program.ts";

const SSH_FLAGS = "-b -c -D -E -e -F -i -J -L -l -m -O -o -p -R -S -W -w";

const CONTAINER_FLAGS = "-e -u -w -v -p -f -c -n -H -l --env --env-file --user --workdir --volume --publish --file " +
  "--name --network --entrypoint --platform --mount --container --namespace --context --project-name --profile --label";

/** Programs that run a command on another machine, or in a container. */
export const ELSEWHERE: Programs = {
  "ssh": ({ args, input, shell }) => {
    const operandsOf = (words: string[]) => new Arguments(words, SSH_FLAGS, { flagsFirst: true }).operands;
    // Flags may come after the host too.
    const command = operandsOf(operandsOf(args).slice(1)).join(" "), remote = shell.fork(UNKNOWN);
    return command ? remote.runScript(command, input) : remote.runScript(input);
  },
  "docker podman nerdctl docker-compose kubectl oc": ({ args, input, shell }) => {
    if (args[0] === "cp" && !args[1]?.includes(":")) shell.read(args[1] ?? "", true);
    const start = args.findIndex((arg) => arg === "exec" || arg === "run");
    if (start < 0) return;
    const given = new Arguments(args.slice(start + 1), CONTAINER_FLAGS, { flagsFirst: true });
    const container = shell.fork(given.value("-w --workdir")?.replace(/^(?!\/)/, UNKNOWN) ?? UNKNOWN);
    container.mounts = shell.mounts ? [] : mountsOf(given, shell);
    container.run(new Arguments(given.operands.slice(1), CONTAINER_FLAGS, { flagsFirst: true }).operands, input);
  },
};

/** The folders of this machine that a container may change. A named volume is none. */
function mountsOf(given: Arguments, shell: Shell): Mount[] {
  const volumes = given.values("-v --volume").map((volume) => volume.split(":"));
  const binds = given.values("--mount").map((mount) => [
    /\b(?:source|src)=([^,]*)/.exec(mount)?.[1],
    /\b(?:target|destination|dst)=([^,]*)/.exec(mount)?.[1],
    mount,
  ]);
  return [...volumes, ...binds].flatMap(([outside = "", inside = "", options = ""]) =>
    /^[./]/.test(outside) && inside.startsWith("/") && !/(^|,)(ro|readonly)(,|$)/.test(options)
      ? { outside: shell.fullPath(outside), inside: resolve(inside) }
      : []
  );
}
