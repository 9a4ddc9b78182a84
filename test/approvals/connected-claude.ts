import { BIN, type Home } from '../support/home.ts';

/** Registers the hooks as a person does. */
export async function connectApprovals(home: Home) {
  const hook = (event: string) => [
    { hooks: [{ type: 'command', command: `'${process.execPath}' '${BIN}' hook ${event}`, timeout: 86400 }] },
  ];
  const events = ['PermissionRequest', 'PostToolUse', 'PostToolUseFailure', 'SessionEnd'];
  home.write('home/.claude/settings.json', {
    hooks: Object.fromEntries(events.map((event) => [event, hook(event)])),
  });
}

/** The flags that send a headless run's prompts to the `approve` tool. */
export function promptToolFlags({ url, clientToken }: { url: string; clientToken: string }) {
  const gate = {
    type: 'http',
    url: `${url}/mcp/approvals`,
    headers: { Authorization: `Bearer ${clientToken}` },
  };
  return [
    '--mcp-config',
    JSON.stringify({ mcpServers: { gate } }),
    '--permission-prompt-tool',
    'mcp__gate__approve',
  ];
}
