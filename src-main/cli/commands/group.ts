import type { Command } from 'commander';
import type { Group } from '../../contract/servers.ts';
import { call } from '../call.ts';
import { change, type ChangeOptions, listing, type ListingOptions, report, table } from '../terminal.ts';

function members({ servers, unknown }: Group): string {
  return (
    [...servers, ...unknown.map((name) => `${name} (no such server in config.json)`)].join(', ') ||
    'no servers'
  );
}

export function addGroupCommands(program: Command): void {
  const group = program.command('group').description('Switch several servers together');

  listing(group, 'list', 'List the groups').action(async (options: ListingOptions) => {
    report(options, await call('group.list', {}), (groups) =>
      groups.length === 0
        ? 'No groups yet. Make one with "gatehouse group set NAME SERVER...".'
        : table(
            ['NAME', 'STATE', 'SERVERS'],
            groups.map((row) => [row.name, row.enabled ? 'enabled' : 'disabled', members(row)]),
          ),
    );
  });

  change(group, 'set <name> <servers...>', 'Create a group or replace its members').action(
    async (name: string, servers: string[], options: ChangeOptions) => {
      report(options, await call('group.set', { name, servers }), (set) => `${name} holds ${members(set)}.`);
    },
  );

  change(group, 'remove <name>', 'Remove a group; its servers stay as they are').action(
    async (name: string, options: ChangeOptions) => {
      report(options, await call('group.remove', { name }), () => `Removed the group ${name}.`);
    },
  );

  const switches = [
    ['enable', 'Enable every server of a group; a quarantine stays', 'Enabled'],
    ['disable', 'Disable every server of a group', 'Disabled'],
  ] as const;
  for (const [verb, description, done] of switches) {
    change(group, `${verb} <name>`, description).action(async (name: string, options: ChangeOptions) => {
      report(
        options,
        await call(`group.${verb}`, { name }),
        (switched) => `${done} ${name}: ${members(switched)}.`,
      );
    });
  }
}
