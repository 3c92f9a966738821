/** Something that a rule has found in a document. A blocker must be settled; a warning is for the reader to judge. */
export interface Problem {
  severity: "blocker" | "warning";
  file: string;
  line: number;
  message: string;
}

/** Makes the problems of one file. One about the file as a whole stands on its first line. */
export function problemsIn({ file }: { file: string }) {
  const of = (severity: Problem["severity"]) => (line: number | undefined, message: string): Problem => (
    { severity, file, line: line ?? 1, message }
  );
  return { blocker: of("blocker"), warning: of("warning") };
}

/** The result of one area or axis. It is "skipped" if what it reads is not there. */
export function grade(problems: Problem[] | undefined): "pass" | "warn" | "fail" | "skipped" {
  if (!problems) return "skipped";
  return problems.some(({ severity }) => severity === "blocker") ? "fail" : problems.length > 0 ? "warn" : "pass";
}

/** Problems as a report gives them: the blockers first, then by place, and counted. */
export function tally<Found extends Problem>(problems: Found[]) {
  const findings = problems.toSorted((one, other) =>
    one.severity.localeCompare(other.severity) || one.file.localeCompare(other.file) || one.line - other.line
  );
  return { blockers: findings.filter(({ severity }) => severity === "blocker").length, findings };
}
