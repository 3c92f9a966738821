import type { Merge, MergeSide } from "../../symbols/source_tree.ts";
import type { CodeFinding } from "../find_breaks.ts";
import { lineEvidence } from "./line_evidence.ts";

interface Migration {
  path: string;
  /** The folder whose migrations form one sequence. */
  sequence: string;
  number: string;
  /** The rest of its name. The up and down files of one migration share it. */
  title: string;
}

/** Flyway's `V1_2__`, a date and time as Diesel and Laravel write them, or plain digits. */
const NUMBERED =
  /^(?:V(\d+(?:[._]\d+)*)__|(\d{4}[-_]\d\d[-_]\d\d(?:[-_]\d+)*)[-_]|(?:m|v|Version)?(\d+)(?:[-_]|(?=\.)))([^.]*)/;
const MIGRATION_FOLDER = /migrat|evolutions|(^|\/)(alembic|drizzle|flyway|liquibase)(\/|$)/i;

/** Both sides add a migration with the same number. Git merges the two files; the migration tool then refuses them. */
export function findDuplicateMigrations({ left, right }: Merge): Promise<CodeFinding[]> {
  const [ofLeft, ofRight] = [newMigrations(left), newMigrations(right)];
  const clashes = [...ofRight].filter(([key, { title }]) => ofLeft.has(key) && ofLeft.get(key)!.title !== title);
  return Promise.all(clashes.map(async ([key, second]): Promise<CodeFinding> => {
    const first = ofLeft.get(key)!;
    const symbol = `${second.sequence}/${second.number}`;
    return {
      kind: "duplicate_migration",
      severity: "MEDIUM",
      score: 0.5,
      scope: { kind: "migration", key: symbol },
      explanation: `${left.name} adds ${first.path} and ${right.name} adds ${second.path}: two migrations numbered ` +
        `${second.number}.`,
      suggestion: `${right.name} should renumber ${second.path} so that it runs after ${first.path}.`,
      evidence: {
        rule: "FM-M002",
        symbol,
        left: await lineEvidence(left, first.path),
        right: await lineEvidence(right, second.path),
        should_change: right.name,
      },
    };
  }));
}

/** By sequence and number. A number that the side only retitles is not new. */
function newMigrations({ changes }: MergeSide): Map<string, Migration> {
  const migrations = new Map<string, Migration>();
  const existing = new Set<string>();
  for (const { path, before } of changes) {
    const migration = asMigration(path);
    if (!migration) continue;
    const key = `${migration.sequence}/${migration.number.replaceAll("_", ".").replace(/^0+/, "")}`;
    if (before) existing.add(key);
    else migrations.set(key, migration);
  }
  for (const key of existing) migrations.delete(key);
  return migrations;
}

/** A migration is a numbered file, or for Prisma and Diesel a numbered folder. */
function asMigration(path: string): Migration | undefined {
  const parts = path.split("/");
  for (let at = Math.max(0, parts.length - 2); at < parts.length; at++) {
    const [, flyway, dated, digits, title = ""] = NUMBERED.exec(parts[at]!) ?? [];
    const sequence = parts.slice(0, at).join("/");
    const number = flyway ?? dated ?? digits;
    const isNote = /\.(md|rst|txt|png)$/.test(path);
    if (number && !isNote && (flyway || MIGRATION_FOLDER.test(sequence))) return { path, sequence, number, title };
  }
}
