import { parseArgs } from 'node:util';
import { messageOf } from '../../contract/errors.ts';
import { Bridge } from './bridge.ts';

function routeFor(args: string[]): string {
  const flag = { type: 'boolean' } as const;
  const { values } = parseArgs({
    args,
    options: {
      server: { type: 'string' },
      group: { type: 'string' },
      search: flag,
      memory: flag,
      approvals: flag,
    },
  });
  const [choice, ...others] = Object.entries(values);
  if (others.length > 0)
    throw new Error('Give at most one of --server, --group, --search, --memory and --approvals');
  if (!choice) return '/mcp';
  const [option, value] = choice;
  return typeof value === 'string' ? `/mcp/${option}s/${encodeURIComponent(value)}` : `/mcp/${option}`;
}

export function runBridge(args: string[]): void {
  let route: string;
  try {
    route = routeFor(args);
  } catch (error) {
    process.stderr.write(`${messageOf(error)}\nSee "gatehouse mcp --help".\n`);
    process.exitCode = 2;
    return;
  }
  new Bridge(route).run();
}
