import { InvalidArtifact } from "../pipeline/artifacts/markdown.ts";

/** What a parser gives, or else its reason for refusing. */
export function attempt<Result>(parse: () => Result): Result | InvalidArtifact {
  try {
    return parse();
  } catch (error) {
    if (error instanceof InvalidArtifact) return error;
    throw error;
  }
}
