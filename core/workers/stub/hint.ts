/** A criterion, as the stub sees it. */
export interface HintedCriterion {
  id: string;
  text: string;
}

/** What a job asks for, as data, since the stub cannot read a prompt. */
export type Hint =
  | { job: "discovery" | "ir" | "design" | "advice"; idea: string }
  | { job: "review"; principles: string[] }
  | { job: "spec"; idea: string; quick: boolean; rejection?: string }
  | { job: "plan"; isRevision: boolean; lacksCheck: boolean; principles: string[] }
  /** `uncovered` are the criteria that need a task, and `taken` the ids of the tasks that stay. */
  | { job: "tasks"; uncovered: HintedCriterion[]; taken: string[] }
  | { job: "task"; title: string; instructions: string; criteria: HintedCriterion[] };
