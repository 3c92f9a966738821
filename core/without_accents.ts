/** Text with its accents taken off, so that "diseñar" is "disenar". */
export function withoutAccents(text: string): string {
  return text.normalize("NFD").replace(/[\u0300-\u036f]/g, "");
}
