import { existsSync, readFileSync } from 'node:fs';

/** What a fixture server wrote to its `--log` file. */
export function loggedEvents(file: string, event?: string): any[] {
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
  return lines
    .map((line) => JSON.parse(line))
    .filter((entry) => event === undefined || entry.event === event);
}
