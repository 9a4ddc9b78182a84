/** A tool with this description, and optionally described string parameters. */
export function tool(name: string, description: string, parameters: Record<string, string> = {}) {
  const properties = Object.entries(parameters).map(([key, text]) => [
    key,
    { type: 'string', description: text },
  ]);
  return { name, description, inputSchema: { type: 'object', properties: Object.fromEntries(properties) } };
}

export const inTags = (text: string) =>
  text.replace(/./g, (letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0)));
export const encode = (text: string, encoding: BufferEncoding) => Buffer.from(text).toString(encoding);
