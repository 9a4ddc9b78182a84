import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Home } from '../support/home.ts';
import { fixtureServer } from '../support/servers/index.ts';

/** A real server whose definitions a test can rewrite. It never announces the change. */
export function changingServer(home: Home, name: string, definitions: object, extra = {}) {
  const define = (next: object) => home.write(`${name}.json`, next);
  const log = path.join(home.root, `${name}.log`);
  const entry = fixtureServer([`--definitions=${define(definitions)}`, `--log=${log}`], {
    relist_interval: 0.2,
    ...extra,
  });
  const events = () =>
    existsSync(log)
      ? home
          .read(log)
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line))
      : [];
  return { entry, define, saw: (event: string) => events().filter((line) => line.event === event) };
}
