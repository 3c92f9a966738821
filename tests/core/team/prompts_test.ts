// A model follows a prompt to the letter, so whatever one names must exist.
import assert from "node:assert/strict";
import fs from "node:fs";
import { basename, join } from "node:path";
import { buildProgram } from "../../../cli/program.ts";
import { GROUPS } from "../../../cli/commands.ts";
import { checkEntry } from "../../../core/config/parse_config.ts";
import { keysBelow, settingFor } from "../../../core/config/setting_keys.ts";
import { AGENT_OPERATIONS } from "../../../core/operations/index.ts";
import { ARTIFACTS } from "../../../core/pipeline/artifacts/folder.ts";
import { isBuiltIn, ROLE_NAMES } from "../../../core/pipeline/roles.ts";
import { COMMANDS } from "../../../core/team/command_table.ts";
import { ROOT } from "../../harness.ts";

const read = (path) => fs.readFileSync(join(ROOT, path), "utf8");
const PROMPTS = fs.globSync(["core/{pipeline/prompts,team}/**/*.md", "core/clients/**/*.md", "mcp/*.md"], {
  cwd: ROOT,
});
const SOURCE = fs.globSync("core/**/*.ts", { cwd: ROOT }).map(read).join("\n");
const program = await buildProgram(Object.keys(GROUPS), () => {});

/** Files that are the user's or Git's, and names that stand in examples. */
const NOT_OURS = ["CLAUDE.md", "AGENTS.md", ".gitignore", ".original", "test_ac_001_rejects_a_blank_title"];

/** What is wrong with a command line, in which words in capitals stand for values. */
function faultOfCommand(line) {
  const words = line.match(/"[^"]*"|\S+/g).slice(1);
  let command = program, path = "fmg";
  while (command.commands.length > 0 && /^[a-z]/.test(words[0] ?? "")) {
    const sub = command.commands.find((sub) => sub.name() === words[0]);
    if (!sub && command.registeredArguments.length > 0) break;
    if (!sub) return `${path} has no "${words[0]}"`;
    command = sub, path += ` ${words.shift()}`;
  }
  const operands = [];
  for (let word; (word = words.shift());) {
    const option = [...command.options, ...program.options].find(({ long }) => long === word);
    if (!word.startsWith("--")) operands.push(word);
    else if (!option && word !== "--help") return `${path} has no ${word}`;
    else if (option?.required) words.shift();
  }
  const declared = command.registeredArguments, [first, second] = operands;
  if (operands.length > declared.length && !declared.at(-1)?.variadic) return `${path} takes no "${operands.at(-1)}"`;
  if (operands.length > 0 && operands.length < declared.filter(({ required }) => required).length) return "too few";
  if (!/^[a-z]/.test(first ?? "")) return;
  if (path === "fmg team commands" && !COMMANDS[first]) return "no such command";
  if (path === "fmg team show" && !isBuiltIn(first)) return "no such role";
  if (/^fmg config [gs]et$/.test(path) && !isSetting(first)) return "no such setting";
  if (path === "fmg config set" && /^[a-z]/.test(second)) {
    const entry = checkEntry(first, /^(true|false)$/.test(second) ? second === "true" : second);
    if (typeof entry === "string") return entry;
  }
}

function isSetting(key) {
  return !!settingFor(key) || keysBelow(key).length > 0;
}

/** A name in snake_case is a tool, one of a tool's fields, or a field of some reply or artifact. */
function faultOfName(name, isCalled) {
  if (AGENT_OPERATIONS.some((tool) => tool.name === name)) return;
  if (isCalled) return "no such tool";
  if (!new RegExp(`\\b${name}(\\??:|,)|[{,] ${name} [,}]`).test(SOURCE)) return "no such tool or field";
}

function faultOfPath(path) {
  const fixed = path.replace(/\/NAME.*$|\/$/, "").replace(/^\.sdd\/?/, "");
  if (path.startsWith(".sdd") ? SOURCE.includes(`${fixed}"`) : Object.values(ARTIFACTS).includes(path)) return;
  return "fmg has no such file";
}

/** Everything that a prompt names and that does not exist. */
function faultsOf(text) {
  const prose = text.replace(/^```[^]*?^```/gm, "").replace(/\s+/g, " "), found = new Map();
  for (const [, verb, code] of prose.matchAll(/([Cc]alls? )?`([^`]+)`/g)) {
    if (NOT_OURS.includes(code)) continue;
    if (/^fmg /.test(code)) found.set(code, faultOfCommand(code));
    else if (/^(\.sdd\/\S*|[\w-]+\.(md|json|yaml))$/.test(code)) found.set(code, faultOfPath(code));
    else if (/^[a-z_]+(\.[a-z_]+)+$/.test(code)) found.set(code, !isSetting(code) && "no such setting");
    else if (verb) found.set(`call ${code}`, faultOfName(code, true));
  }
  for (const [, name] of prose.matchAll(/(?<![\w./-])([a-z]+(?:_[a-z]+)+)(?![\w/]|\.\w)/g)) {
    if (!NOT_OURS.includes(name)) found.set(name, faultOfName(name, false));
  }
  const steps = AGENT_OPERATIONS.find(({ name }) => name === "next_step").input;
  for (const [said, field] of prose.matchAll(/(?:request|that|words|answers|[Tt]hat) as `(\w+)`/g)) {
    found.set(said, !steps[field] && "next_step has no such field");
  }
  for (const [said, flag] of prose.matchAll(/`(--[\w-]+)[^`]*`/g)) {
    const named = [...prose.matchAll(/`(fmg [a-z ]*[a-z])/g)].map(([, command]) => `${command} ${flag}`);
    found.set(said, named.every(faultOfCommand) && "no command here has that flag");
  }
  for (const [said, stage] of prose.matchAll(/`until` set to `(\w+)`/g)) {
    found.set(said, !steps.until.wrapped.pipe.at(-1).options.includes(stage) && "no such stage");
  }
  for (const [said, name] of prose.matchAll(/\/(sdd\.[\w-]+)/g)) {
    found.set(said, !Object.values(COMMANDS).some(({ en }) => en[0] === name) && "no such command");
  }
  return [...found].flatMap(([what, fault]) => fault ? `${what}: ${fault}` : []);
}

Deno.test("every command, flag, tool, field, setting and file that a prompt names exists", () => {
  assert.ok(PROMPTS.length > 60);
  assert.deepEqual(PROMPTS.flatMap((path) => faultsOf(read(path)).map((fault) => `${path}: ${fault}`)), []);
});

Deno.test("that test finds each kind of slip", () => {
  for (
    const slip of [
      ...["`fmg stauts`", "`fmg team lsit`", "`fmg status --everything`", "`fmg doctor now`", "`fmg team show boss`"],
      ...["`fmg config set mode slow`", "`fmg config get speed`", "`fmg team commands dance`", "`budget.most`"],
      ...["Call `statuses`.", "then start_working", "`tasks.json`", "`.sdd/estado.json`", "/sdd.dance"],
      ...["the request as `wish`", "`fmg status`, with `--loud`", "`until` set to `lunch`"],
    ]
  ) assert.equal(faultsOf(slip).length, 1, slip);
});

Deno.test("there are 39 commands and 14 roles, each with its text, and no text without one", () => {
  const named = (folder) => PROMPTS.filter((path) => path.includes(folder)).map((path) => basename(path, ".md")).sort();
  assert.deepEqual([Object.keys(COMMANDS).length, ROLE_NAMES.length], [39, 14]);
  assert.deepEqual(named("/roles/"), ROLE_NAMES.toSorted());
  assert.deepEqual(named("/commands/"), Object.keys(COMMANDS).filter((key) => key !== "compact").sort());
  for (const key of named("/commands/")) assert.equal(COMMANDS[key].text, read(`core/team/commands/${key}.md`));
  for (const language of ["en", "es"]) {
    assert.equal(new Set(Object.values(COMMANDS).map((command) => command[language][0])).size, 39);
  }
});
