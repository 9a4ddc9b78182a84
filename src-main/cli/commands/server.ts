import type { Command } from 'commander';
import { call } from '../call.ts';
import { wholeNumber } from '../option-values.ts';
import {
  change,
  type ChangeOptions,
  listing,
  type ListingOptions,
  print,
  report,
  table,
  warn,
} from '../terminal.ts';
import { addServerAddCommand } from './server-add.ts';
import { addServerImportCommand } from './server-import.ts';
import { describeServer, describeServers } from './server-status.ts';

const SUMMARY_LENGTH = 80;

function addSwitches(server: Command): void {
  const switches = [
    ['enable', 'Switch a server on, or one of its tools; a quarantine stays', true],
    ['disable', 'Switch a server off, or one of its tools', false],
  ] as const;
  for (const [verb, description, enabled] of switches) {
    change(server, `${verb} <name>`, description)
      .option('--tool <tool>', 'only this tool')
      .action(async (name: string, options: ChangeOptions & { tool?: string }) => {
        const { tool } = options;
        if (tool === undefined)
          return report(options, await call(`server.${verb}`, { name }), describeServer);
        report(
          options,
          await call('server.switchTool', { name, tool, enabled }),
          () => `${tool} of ${name} is ${verb}d.`,
        );
      });
  }

  const controls = [
    ['stop', 'Stop a server until it is restarted or Gatehouse starts again'],
    ['restart', 'Start a server afresh'],
  ] as const;
  for (const [verb, description] of controls) {
    change(server, `${verb} <name>`, description).action(async (name: string, options: ChangeOptions) => {
      report(options, await call(`server.${verb}`, { name }), describeServer);
    });
  }
}

function addListings(server: Command): void {
  listing(server, 'list', 'List the servers with their state and its reason').action(
    async (options: ListingOptions) => {
      report(options, await call('server.list', {}), describeServers);
    },
  );

  listing(server, 'tools <name>', 'List a server’s tools and their context cost').action(
    async (name: string, options: ListingOptions) => {
      const detail = await call('server.get', { name });
      report(options, detail.toolList, (tools) =>
        tools.length === 0
          ? `No tools. ${describeServer(detail)}`
          : table(
              ['TOOL', 'STATE', 'TOKENS', 'DESCRIPTION'],
              tools.map((tool) => [
                tool.name,
                tool.enabled ? 'enabled' : 'disabled',
                tool.tokens,
                tool.description.slice(0, SUMMARY_LENGTH),
              ]),
            ),
      );
    },
  );

  listing(server, 'logs <name>', 'Print the end of a server’s log')
    .option('-n, --lines <count>', 'how many lines (default: 200)', wholeNumber)
    .action(async (name: string, options: ListingOptions & { lines?: number }) => {
      report(options, await call('server.logs', { name, lines: options.lines }), ({ lines }) =>
        lines.length === 0 ? `${name} has logged nothing.` : lines.join('\n'),
      );
    });
}

function addSignIn(server: Command): void {
  change(server, 'login <name>', 'Sign in to a remote server with OAuth')
    .option('--no-browser', 'only print the address to visit')
    .action(async (name: string, options: ChangeOptions & { browser: boolean }) => {
      const { url } = await call('server.login', { name, open: options.browser });
      (options.json ? warn : print)(`Sign in to ${name} at:\n${url}`);
      report(options, await call('server.awaitLogin', { name }), () => `Signed in to ${name}.`);
    });

  change(server, 'logout <name>', 'Delete a server’s OAuth tokens').action(
    async (name: string, options: ChangeOptions) => {
      report(options, await call('server.logout', { name }), () => `Signed out of ${name}.`);
    },
  );
}

export function addServerCommands(program: Command): void {
  const server = program.command('server').description('Add, switch and inspect MCP servers');
  addListings(server);
  addServerAddCommand(server);
  addServerImportCommand(server);
  change(server, 'remove <name>', 'Stop a server and forget it').action(
    async (name: string, options: ChangeOptions) => {
      report(options, await call('server.remove', { name }), () => `Removed ${name}.`);
    },
  );
  addSwitches(server);
  addSignIn(server);
}
