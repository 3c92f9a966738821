import type { Config } from "../../config/config.ts";
import { toFmgError } from "../../fmg_error.ts";
import { findProgram } from "../../platform/find_program.ts";
import type { Client, Entry, Part } from "../client.ts";
import { isSetUp } from "../switches.ts";
import { Draft, satisfies } from "./draft.ts";
import { mcpCommandOf, probeHook, probeMcp } from "./probes.ts";
import { readReceipts } from "./receipts.ts";
import { entriesFor, type SetupSite, skillEntry, skillPath } from "./site.ts";
import { syncTeamFiles, teamFilesFor } from "./team_files.ts";

/**
 * Checks a client's entries, then starts its MCP command and gives its hook a call to deny and one to pass, as the
 * client would from `cwd`. The client itself is never run, nor is any command that a tracked file names.
 */
export async function examineClient(site: SetupSite, client: Client, cwd: string, config: Config) {
  const { name } = client, user = { client: name, repository: site.repository.commonDir };
  const draft = new Draft({ entries: [], files: {}, folders: [] }, user, false), faults = new Set<string>();
  function installed(entry: Entry): unknown {
    try {
      return draft.find(entry)?.value;
    } catch (error) {
      faults.add(toFmgError(error).message);
    }
  }
  const team = examineTeam(site, client, config);
  const entries = entriesFor(site, client).filter(({ format }) => format !== "line");
  const partOf = (part: Part) => entries.filter((entry) => entry.part === part);
  const [mcp, hooks] = [partOf("mcp")[0]!, partOf("hooks")], skill_path = skillPath(site, client);
  const skill = skill_path ? skillEntry(skill_path, team.skill) : undefined, skillText = skill && installed(skill);
  const isOn = (part: Part) => isSetUp(site.repository, name, part) && partOf(part).every((entry) => installed(entry));
  const [mcp_configured, hooks_configured] = [isOn("mcp"), isOn("hooks")];

  const server = mcp_configured ? mcpCommandOf(installed(mcp), cwd) : undefined;
  const [mcpFault, hookFault] = await Promise.all([
    server && probeMcp(server, cwd),
    hooks_configured ? probeHook(client, hooks.map(installed), cwd) : undefined,
  ]);
  const repair = `Run "fmg setup ${name} --force".`;
  if (!mcp_configured || !hooks_configured || partOf("skill").length > 0 && !skillText) faults.add(`fmg setup ${name}`);
  if (team.fault) faults.add(team.fault);
  if (mcpFault) faults.add(`The MCP command in ${mcp.path} ${mcpFault}. ${repair}`);
  if (hookFault) faults.add(`The pre-tool hook in ${hooks[0]!.path} ${hookFault}. ${repair}`);
  const outdated = !team.isCurrent &&
    `${client.title} lacks the team's current commands or subagents. Run "fmg setup ${name}".`;
  const warning = hooks_configured && (await client.skipsHooks?.(site) || outdated) || null;
  return {
    client: name,
    client_available: client.programs.some((program) => findProgram(program, cwd)),
    skill_path,
    skill_installed: !!skillText,
    skill_current: !!skill && satisfies(skillText, skill),
    commands_installed: team.commands,
    subagents_installed: team.subagents,
    team_current: team.isCurrent,
    mcp_path: mcp.path,
    mcp_configured,
    mcp_command: server?.argv[0] ?? null,
    mcp_answers: server ? !mcpFault : null,
    hooks_path: hooks[0]!.path,
    hooks_configured,
    hook_denies: hooks_configured ? !hookFault : null,
    ready: faults.size === 0,
    /** Why the client itself would skip hooks that work, or else that the team has changed since setup. */
    warning,
    next_step: [...faults][0] ?? warning,
  };
}

/** Compares the team's files with what setup would make of them now. The user's own edits are no fault. */
function examineTeam(site: SetupSite, client: Client, config: Config) {
  try {
    const { entries, tracked, skill, fault } = teamFilesFor(site, client, config);
    if (fault) throw fault;
    const draft = new Draft(
      readReceipts(site.home),
      { client: client.name, repository: site.repository.commonDir },
      false,
    );
    const present = [...entries.filter((entry) => draft.find(entry)), ...tracked];
    const isLost = entries.some((entry) => draft.receiptFor(entry) && !present.includes(entry));
    const { results } = syncTeamFiles(site, draft, entries);
    return {
      skill,
      commands: present.filter(({ part }) => part === "commands").length,
      subagents: present.filter(({ part }) => part === "subagents").length,
      isCurrent: results.every(([, status]) => !/^(created|updated|removed)$/.test(status)),
      fault: isLost && `fmg setup ${client.name}`,
    };
  } catch (error) {
    return { commands: 0, subagents: 0, isCurrent: false, fault: toFmgError(error).message };
  }
}
