/** The first few paths, and how many more there are, for a message. */
export function namePaths(paths: string[], most = 5): string {
  return paths.slice(0, most).join(", ") + (paths.length > most ? ` and ${paths.length - most} more` : "");
}
