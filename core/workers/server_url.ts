/** Whether `text` can be a provider's base URL. Addresses are shown and stored, so none may carry a credential. */
export function isServerUrl(text: string): boolean {
  return /^https?:\/\/[^@/?#]+(\/[^?#]*)?$/i.test(text) && URL.canParse(text);
}
