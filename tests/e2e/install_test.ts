import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { FMG, ROOT, scenario } from "../harness.ts";

const ARCHIVE = `fmg-${process.platform}-${process.arch}.tar.gz`;
const TOOLS = "uname mktemp mkdir cp mv ln chmod readlink dirname basename tr awk tar gzip curl".split(" ");

/** A release whose "binary" starts the real one, which spares each test the packing of 100 MB. */
function release(sandbox, program = `#!/bin/sh\nexec ${FMG} "$@"\n`) {
  sandbox.allow(...TOOLS, process.platform === "darwin" ? "shasum" : "sha256sum");
  const folder = sandbox.folder("release").write({ fmg: program });
  folder.exec("tar", ["-czf", ARCHIVE, "fmg"]);
  const sum = createHash("sha256").update(fs.readFileSync(`${folder.path}/${ARCHIVE}`)).digest("hex");
  return folder.write({ fmg: null, SHA256SUMS: `${sum}  ${ARCHIVE}\n` });
}

const install = (sandbox, ...args) => sandbox.folder("elsewhere").exec("sh", [`${ROOT}/install.sh`, ...args]);
const installed = (sandbox) => fs.readdirSync(`${sandbox.env.HOME}/.local/bin`).sort();

scenario("a release installs from a folder or an archive, under each name, again and again", (sandbox) => {
  const { path } = release(sandbox);
  for (const from of [path, `${path}/${ARCHIVE}`, `file://${path}/`]) {
    const { code, stdout, stderr } = install(sandbox, "--from", from, "--alias=forge");
    assert.equal(code, 0, stderr);
    assert.doesNotMatch(stdout, /another program/);
  }
  assert.deepEqual(installed(sandbox), ["fmg", "foremerge", "forge"]);
  assert.match(
    sandbox.repo().exec(`${sandbox.env.HOME}/.local/bin/foremerge`, ["--json", "status"]).stdout,
    /^\{"ok":true/,
  );
  assert.deepEqual(fs.readdirSync(sandbox.env.TMPDIR), []);
});

scenario("piped from curl, it installs from a URL and leaves another program its name", async (sandbox) => {
  const { path } = release(sandbox);
  fs.copyFileSync(`${ROOT}/install.sh`, `${path}/install.sh`);
  fs.writeFileSync(`${sandbox.env.PATH}/foremerge`, "#!/bin/sh\n", { mode: 0o755 });
  const serve = (request) => new Response(fs.readFileSync(path + new URL(request.url).pathname));
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, serve);
  sandbox.onRemove(() => server.shutdown());
  const url = `http://127.0.0.1:${server.addr.port}`;
  const shell = spawn("sh", ["-c", `curl -fsSL ${url}/install.sh | sh -s -- --from ${url}`], {
    cwd: sandbox.path,
    env: sandbox.env,
  });
  assert.equal(await new Promise((resolve) => shell.on("close", resolve)), 0);
  assert.deepEqual(installed(sandbox), ["fmg"]);
});

scenario("a wrong checksum, a binary that does not run or a wrong source leaves the old one in place", (sandbox) => {
  const folder = release(sandbox, "#!/bin/sh\nexit 1\n"),
    home = sandbox.folder("home").write({ ".local/bin/fmg": "old" });
  const failure = (...args) => {
    const { code, stderr } = install(sandbox, ...args);
    assert.equal(code, 1);
    return stderr;
  };
  assert.match(failure("--from", folder.path), /does not run/);
  assert.match(failure("--from", folder.write({ [ARCHIVE]: "tampered" }).path), /checksum/);
  assert.match(failure("--from", folder.write({ SHA256SUMS: "" }).path), /does not list/);
  assert.match(failure("--from", home.path), /neither/);
  assert.match(failure("--from", sandbox.repo().path), /neither/);
  assert.match(failure("--alias", "../x"), /cannot be an alias/);
  assert.deepEqual([installed(sandbox), home.read(".local/bin/fmg")], [["fmg"], "old"]);
});

scenario("source is built with its own build task, from a checkout or a Git URL", (sandbox) => {
  sandbox.allow(...TOOLS);
  fs.symlinkSync(Deno.execPath(), `${sandbox.env.PATH}/deno`);
  const source = sandbox.repo({
    "deno.json": JSON.stringify({ tasks: { build: "mkdir -p dist && cp scripts/build.ts dist/fmg" } }),
    "scripts/build.ts": "#!/bin/sh\necho built\n",
    "core/fmg_error.ts": "",
  });
  for (const from of [source.path, `file://${source.path}`]) {
    assert.match(
      install(sandbox, "--from", from, "--dir", `${sandbox.path}/my bin`).stdout,
      /Installed built as .*my bin\/fmg/,
    );
  }
});
