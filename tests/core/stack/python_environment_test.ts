import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { shellEnvironment } from "../../../core/stack/python_environment.ts";
import { scenario } from "../../harness.ts";
import { Worker } from "../../work.ts";

/** Makes an environment whose Python says where it is from, and what it would import first. */
function makeEnvironment(place, folder, packages = {}) {
  const python = `#!/bin/sh\necho "${join(place.path, folder)} $PYTHONPATH"\n`;
  place.write({ [`${folder}/pyvenv.cfg`]: "", [`${folder}/.gitignore`]: "*" });
  for (const program of ["python3", "pytest"]) {
    place.write({ [`${folder}/bin/${program}`]: python });
    fs.chmodSync(join(place.path, folder, "bin", program), 0o755);
  }
  for (const [name, text] of Object.entries(packages)) {
    place.write({ [`${folder}/lib/python3.12/site-packages/${name}`]: text });
  }
  return join(place.path, folder);
}

function saidByCheck(worker) {
  worker.commit({ [`${worker.name}.txt`]: crypto.randomUUID() });
  return worker.fmg("work finish").checks[0].stdout.trim();
}

scenario("a check borrows the main checkout's environment, and imports the worktree's own code", (sandbox) => {
  const repo = sandbox.repo({ "src/shop/__init__.py": "", "lib/tax/__init__.py": "" });
  const environment = makeEnvironment(repo, ".venv", {
    "__editable___tax_finder.py": `MAPPING: dict[str, str] = {'tax': '${repo.path}/lib/tax'}\n`,
    "shop.pth": `import hook\r\n${repo.path}/src\r\n${sandbox.repo(undefined, "other").path}\r\n`,
  });
  const ana = new Worker(repo, "ana", ["file:ana.txt=add"]);
  for (const program of ["python3", "pytest", ".venv/bin/pytest", `${environment}/bin/pytest`]) {
    repo.fmg(`checks set test -- ${program}`);
    const [used, imported] = saidByCheck(ana).split(" ");
    assert.deepEqual([used, ...imported.split(":").sort()], [environment, `${ana.path}/lib`, `${ana.path}/src`]);
    assert.deepEqual(ana.json("doctor").data.checks.unrunnable, []);
  }
  repo.fmg("checks set test -- sh -c", 'case "$(pytest)" in *"$(pwd)/src"*) ;; *) exit 1; esac');
  assert.equal(repo.fmg("land").landed.length, 1);
});

scenario("a worktree's own environment comes before main's, and one activated elsewhere before both", (sandbox) => {
  const repo = sandbox.repo(), mains = makeEnvironment(repo, "backend/venv");
  const activate = (folder) =>
    Object.assign(sandbox.env, { VIRTUAL_ENV: folder, PATH: `${folder}/bin:${sandbox.path}/bin` });
  repo.fmg("checks set test -- python3");
  const ana = new Worker(repo, "ana", ["file:ana.txt=add"]);
  assert.equal(saidByCheck(ana), mains);
  const own = makeEnvironment(ana, ".venv");
  const outside = makeEnvironment(sandbox.folder("outside"), "shop", { "shop.pth": repo.path });
  for (const [active, expected] of [[mains, own], [outside, `${outside} ${ana.path}`]]) {
    const { PATH } = sandbox.env;
    ana.commit({ "ana.txt": active });
    activate(active);
    assert.equal(ana.fmg("work finish").checks[0].stdout.trim(), expected);
    sandbox.env.PATH = PATH;
  }
});

scenario("work that added a package lands with the environment that has it", (sandbox) => {
  const repo = sandbox.repo({ "requirements.txt": "" });
  makeEnvironment(repo, ".venv");
  repo.fmg("checks set test -- sh -c", 'test ! -s requirements.txt || test -f "$(pytest | tr -d " ")/six"');
  sandbox.allow("tr");
  const [ana, ben] = ["ana", "ben"].map((name) => new Worker(repo, name, []));
  for (const worker of [ana, ben]) makeEnvironment(worker, ".venv");
  ana.write({ ".venv/six": "" }).accepted({ "requirements.txt": "six\n" });
  ben.accepted();
  assert.equal(repo.fmg("land").landed.length, 2);
});

scenario("a worker's shell is lent no environment that it could install into", (sandbox) => {
  const repo = sandbox.repo({ "src/shop/__init__.py": "" }), ana = repo.worktree("ana");
  const mains = makeEnvironment(repo, ".venv", { "shop.pth": `${repo.path}/src\n` });
  assert.ok(!JSON.stringify(shellEnvironment(ana.path)).includes(mains));
  const own = makeEnvironment(ana, ".venv");
  assert.equal(shellEnvironment(ana.path).PATH.split(":")[0], `${own}/bin`);
});
