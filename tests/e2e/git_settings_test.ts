// People's own Git settings must not change what fmg does.
import assert from "node:assert/strict";
import { scenario } from "../harness.ts";
import { Hub } from "../sync/team.ts";
import { Worker } from "../work.ts";

const SETTINGS = {
  "for reading":
    `[color]\nui = always\n[column]\nui = always\n[core]\nabbrev = 4\nsplitIndex = true\nquotePath = true\npager = false
[diff]\nnoprefix = true\nrenames = copies\nrelative = true\nexternal = false\nalgorithm = histogram\nsubmodule = log
[status]\nshowUntrackedFiles = no\nshort = true\nbranch = true\n[log]\nshowSignature = true\ndecorate = full\nfollow = true
[grep]\nlineNumber = true\npatternType = perl\nfullName = true\n[format]\npretty = oneline\n[branch]\nsort = -committerdate
[i18n]\nlogOutputEncoding = ISO-8859-1`,
  "for safety":
    `[merge]\nff = only\nconflictStyle = zdiff3\nverifySignatures = true\n[pull]\nrebase = true\n[user]\nuseConfigOnly = true
email = me@example.invalid\n[transfer]\nfsckObjects = true\n[fetch]\nprune = true\npruneTags = true\n[push]\ndefault = nothing
followTags = true\nrecurseSubmodules = check\n[submodule]\nrecurse = true\n[branch]\nautoSetupMerge = always\n[commit]\ncleanup = scissors
[rerere]\nenabled = true\n[apply]\nwhitespace = error\n[clean]\nrequireForce = true`,
  "for speed": `[feature]\nmanyFiles = true\n[core]\nuntrackedCache = true\nlogAllRefUpdates = false
[index]\nsparse = true\n[checkout]\nworkers = 2\n[fetch]\nwriteCommitGraph = true\n[protocol]\nversion = 0`,
  "from Windows": "[core]\nautocrlf = true\nfileMode = false\nignoreCase = true\nsymlinks = false\nsafecrlf = warn",
};

const tax = (name) => ({ "tax é.py": "", "tax.py": `def ${name}(cents):\n    return cents\n` });
const invoice = (name) => ({ "invoice.py": `from tax import ${name}\n\nTOTAL = ${name}(5)\n` });

for (const [kind, settings] of Object.entries(SETTINGS)) {
  scenario(`from a finding to a pushed feature, under Git settings ${kind}`, (sandbox) => {
    const hub = new Hub(sandbox, tax("add_tax"));
    sandbox.folder("home").write({ ".gitconfig": `${settings}\n` });
    const repo = hub.clone("east"), west = hub.clone("west");
    repo.fmg("checks set test -- test -e tax.py");
    const ana = new Worker(repo, "ana", ["symbol:add_tax=rename"], { summary: "Renommé" }).write(tax("with_tax"));
    const ben = new Worker(repo, "ben", []).write(invoice("add_tax"));
    assert.deepEqual(repo.json("scan").data.conflicts.map(({ evidence }) => evidence.rule), ["FM-S001"]);
    assert.deepEqual(repo.fmg("symbols find add_tax").symbols.map(({ file }) => file), ["tax.py"]);
    ben.refuses("CHECK_FAILED", "work finish");

    ana.commit();
    assert.deepEqual(ana.fmg("work finish").changeset.files, ["tax.py"]);
    repo.fmg("sync");
    west.fmg("sync");
    assert.deepEqual(west.fmg("work query").map(({ intent }) => intent.status), ["IN_PROGRESS", "ACCEPTED"]);
    ben.commit();
    ben.refuses("BLOCKING_CONFLICT", "work finish");
    ben.commit({ "invoice.py": "TOTAL = 5\n" });
    ben.fmg("work finish");
    assert.equal(repo.fmg("land --push --strategy rebase").landed.length, 2);
    repo.commit({ "notes.txt": "notes\n" }, "Add a résumé");
    assert.deepEqual(repo.fmg("release --since HEAD~").changes.map(({ text }) => text), ["Add a résumé"]);

    sandbox.env.FORGE_LLM_PROVIDER = "stub";
    for (const line of ["run Discounts", "approve spec", "resume"]) repo.fmg(line);
    assert.equal(repo.fmg("land 001 --push").to, hub.git("rev-parse", "main"));
    assert.equal(repo.git("status", "--porcelain", "--no-branch", "--untracked-files=all"), "");
    assert.equal(repo.fmg("worktree prune").removed.length, 2);
  });
}
