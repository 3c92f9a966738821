import { compareIntents } from "../../conflicts/compare_intents.ts";
import { matchNames } from "../../conflicts/match_scopes.ts";
import { rankFindings, type SeverityOverrides } from "../../conflicts/rules.ts";
import type { Scope } from "../../conflicts/scope.ts";
import { SIZES, type Task } from "../artifacts/tasks.ts";

/** A task, as far as its turn depends on it. */
export type Schedulable = Pick<Task, "id" | "title" | "size" | "depends_on" | "scopes">;

/** The tasks in the order of urgency, and for each those that it must not run beside. */
export interface Schedule {
  order: Schedulable[];
  clashes: Map<string, Set<string>>;
}

/** Where the tasks stand. */
export interface Standing {
  landed: ReadonlySet<string>;
  running: ReadonlySet<string>;
  /** Begun and not landed, whether or not they are running. They keep their scopes. */
  begun: ReadonlySet<string>;
  failed: ReadonlySet<string>;
}

/** Whether two tasks share a file or have a HIGH conflict. One that declares nothing clashes with all. */
export function clash(one: Schedulable, other: Schedulable, severities: SeverityOverrides = {}): boolean {
  if (one.scopes.length === 0 || other.scopes.length === 0) return true;
  const theirs = filesOf(other);
  if (filesOf(one).some((mine) => theirs.some((file) => matchNames(mine, file)))) return true;
  const planOf = ({ id, title, scopes }: Schedulable) => ({ agentName: id, summary: title, scopes });
  return rankFindings(compareIntents(planOf(one), planOf(other)).findings, severities)[0]?.severity === "HIGH";
}

function filesOf({ scopes }: Schedulable): Scope[] {
  return scopes.flatMap((scope): Scope[] =>
    scope.resolved ? [{ kind: "file", key: scope.resolved.file }] : scope.kind === "file" ? [scope] : []
  );
}

/** Puts first the tasks that hold up the most work: their own, their dependents', and that of those they clash with. */
export function planSchedule(tasks: Schedulable[], severities?: SeverityOverrides): Schedule {
  const clashes = new Map(tasks.map(({ id }) => [id, new Set<string>()])), chains = new Map<string, number>();
  for (const [index, one] of tasks.entries()) {
    for (const other of tasks.slice(index + 1).filter((other) => clash(one, other, severities))) {
      clashes.get(one.id)!.add(other.id);
      clashes.get(other.id)!.add(one.id);
    }
  }
  function chainFrom({ id, size }: Schedulable): number {
    if (!chains.has(id)) {
      const later = tasks.filter(({ depends_on }) => depends_on.includes(id));
      chains.set(id, SIZES[size] + Math.max(0, ...later.map(chainFrom)));
    }
    return chains.get(id)!;
  }
  const urgency = new Map(tasks.map((task) => {
    const rivals = tasks.filter(({ id }) => clashes.get(task.id)!.has(id));
    return [task, rivals.reduce((total, { size }) => total + SIZES[size], chainFrom(task))];
  }));
  return { order: tasks.toSorted((one, other) => urgency.get(other)! - urgency.get(one)!), clashes };
}

/** The tasks to start now, so that at most `jobs` run. Those that were interrupted come first. */
export function startable({ order, clashes }: Schedule, standing: Standing, jobs: number): string[] {
  const { landed, running, begun, failed } = standing, starting: string[] = [];
  const ready = order.filter(({ id, depends_on }) =>
    !landed.has(id) && !running.has(id) && !failed.has(id) && depends_on.every((needed) => landed.has(needed))
  );
  const resumed = ready.filter(({ id }) => begun.has(id)), fresh = ready.filter(({ id }) => !begun.has(id));
  const holding = [...resumed.map(({ id }) => id), ...[...failed].filter((id) => begun.has(id))];
  for (const { id } of [...resumed, ...fresh]) {
    const occupied = [...running, ...starting, ...begun.has(id) ? [] : holding];
    const hasRoom = running.size + starting.length < jobs;
    if (hasRoom && !occupied.some((other) => clashes.get(id)!.has(other))) starting.push(id);
  }
  return starting;
}
