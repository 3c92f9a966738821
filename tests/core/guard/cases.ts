// The guard's cases are text. They are only ever handed to the guard, never to a shell.
import fs from "node:fs";
import { join } from "node:path";
import { loadConfig } from "../../../core/config/config.ts";
import { configPath, stateFolder } from "../../../core/config/locations.ts";
import { findRepository } from "../../../core/git/repository.ts";
import { judgeToolCall } from "../../../core/guard/judge_tool_call.ts";
import { surroundingsOf } from "../../../core/guard/surroundings.ts";

/** The same made-up characters every time. No credential-shaped text is kept in the repository. */
export function noise(length, alphabet = "aB3cD5eF7gH9jK2mN4pQ6rS8tUvWzY") {
  let state = length;
  return Array.from({ length }, () => alphabet[(state = state * 48271 % 2147483647) % alphabet.length]).join("");
}

export const FAKES = {
  "github-token": `ghp_${noise(36)}`,
  "aws-key-id": `AKIA${noise(16, "ABCDEFGHJKLMNPQRSTUVWZ234567")}`,
  "anthropic-key": `sk-ant-api03-${noise(93)}AA`,
  "private-key": ["BEGIN", "END"].map((word) => `-----${word} PRIVATE KEY-----`).join(`\n${noise(64)}\n`),
  "random": noise(32),
};

export function fixture(name) {
  return fs.readFileSync(join(import.meta.dirname, "fixtures", name), "utf8");
}

export function withFakes(text) {
  return text.replace(/<<([a-z-]+)>>/g, (_, name) => FAKES[name]);
}

/** The commands of a fixture, each with its section's name. */
export function commandsIn(name) {
  const cases = [];
  let section;
  for (const line of fixture(name).split("\n")) {
    if (/^\[[a-z-]+\]$/.test(line)) section = line.slice(1, -1);
    else if (line.startsWith("|")) cases.at(-1).command += `\n${withFakes(line.slice(2))}`;
    else if (line && !line.startsWith("#")) cases.push({ section, command: withFakes(line) });
  }
  return cases;
}

/** The guard as an agent meets it in `place`. Each method gives the rule that denies, or "pass". */
export async function guardIn(place, { role, env } = {}) {
  const cwd = place.path, repository = findRepository(cwd);
  const config = await loadConfig(configPath(repository, cwd), stateFolder(repository, cwd));
  const surroundings = surroundingsOf({ cwd, repository, config, role, environment: { ...place.sandbox.env, ...env } });
  const judge = (call) => judgeToolCall(call, surroundings), rule = async (call) => (await judge(call))?.rule ?? "pass";
  return {
    judge,
    shell: (command) => rule({ kind: "shell", command }),
    read: (path, glob) => rule({ kind: "read", paths: [path], glob }),
    write: (path, text, replaces) => rule({ kind: "write", writes: [{ path, text, replaces }] }),
    /** Gives the commands whose verdict is not the one that the table expects, with what it was. */
    async mistakes(table) {
      const wrong = [];
      for (const [command, expected] of table) {
        const verdict = await this.shell(command);
        if (verdict !== expected) wrong.push(`${command} -> ${verdict}, not ${expected}`);
      }
      return wrong;
    },
  };
}
