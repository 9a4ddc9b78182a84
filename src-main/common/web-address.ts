/** Whether a server's `url` can lead anywhere. One that begins with a variable is known only at launch. */
export function isWebAddress(url: string): boolean {
  return /^(?:https?:\/\/.|\$\{)/i.test(url);
}
