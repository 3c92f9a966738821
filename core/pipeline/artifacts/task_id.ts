/** The id of a task: "T" and its number for one in tasks.md, or "F" for one that fixes what verification found. */
export function taskId(number: number, letter: "T" | "F" = "T"): string {
  return `${letter}${String(number).padStart(3, "0")}`;
}

/** Whether an id is that of a task that fixes what verification found. */
export function isFixId(id: unknown): boolean {
  return typeof id === "string" && id.startsWith("F");
}
