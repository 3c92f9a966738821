import { dirname } from "node:path";
import { isWhole, isWithin } from "../paths.ts";
import { quoted } from "../unknown_text.ts";
import { pathOf, type RuleCheck, targetOf, tempFolderOf } from "./rule_check.ts";

const DISK_DEVICE = /^\/dev\/((s|h|v|xv)d[a-z]|nvme\d|mmcblk\d|r?disk|mapper\/|md\d|dm-\d)/;
const VITAL_FILE = /^(\/private)?\/(etc\/(passwd|group|sudoers|fstab|hosts$|ssh\/|pam\.d\/)|boot\/)/;
const SYSTEM_FOLDER = /^(\/private)?\/(etc|s?bin|lib\w*|boot|usr(?!\/local\/.)|System)(\/|$)/;

/** Denies writes to disks and vital files, deleting the system's or the user's settings, and `chmod -R` on them. */
export const systemDamage: RuleCheck = (effect, surroundings) => {
  if (!("path" in effect) || effect.kind === "read") return;
  const { home, project } = surroundings, target = targetOf(effect, surroundings);
  if (!target || project && isWithin(target.base, project) || tempFolderOf(target.base, surroundings)) return;
  const path = pathOf(target),
    denial = (action: string) => ({
      rule: "system-damage" as const,
      reason: `This ${action} ${quoted(path)}, which the machine or the user's account depends on.`,
      alternative: "Keep to the repository and scratch folders, and ask the operator for changes to the machine.",
    });
  if (effect.kind === "touch") {
    const isTop = isWhole(target) && (dirname(target.base) === "/" || isWithin(home, target.base));
    return effect.recursive && (isTop || SYSTEM_FOLDER.test(path))
      ? denial("changes the permissions of all of")
      : undefined;
  }
  if (DISK_DEVICE.test(path) || VITAL_FILE.test(path)) return denial(effect.kind === "write" ? "writes to" : "deletes");
  const isOwnSetting = dirname(path) === home && /\/\.(\w*(rc|profile|shenv)|gitconfig)$/.test(path) ||
    path === `${home}/.config/fish/config.fish`;
  if (effect.kind === "delete") return SYSTEM_FOLDER.test(path) || isOwnSetting ? denial("deletes") : undefined;
  if (isOwnSetting && effect.replaces === undefined) return denial("overwrites");
};
