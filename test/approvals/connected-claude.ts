import type { Home } from '../support/home.ts';

/** Registers the hooks as a person does. */
export async function connectApprovals(home: Home) {
  await home.cliJson(['claude', 'connect', '--approvals', '--yes']);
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
