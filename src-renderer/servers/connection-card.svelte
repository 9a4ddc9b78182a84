<script lang="ts">
  import type { ServerDetail } from '../../src-main/contract/servers.ts';
  import { appState, call, toast } from '../lib/index.ts';
  import { Button, Card, CodeBlock } from '../ui/index.ts';

  let { server }: { server: ServerDetail } = $props();
  const { status } = appState();

  async function signOut(): Promise<void> {
    await call('server.logout', { name: server.name });
    toast(`No sign-in is kept for ${server.name} now.`);
  }
</script>

<Card title="Connection">
  {#snippet actions()}
    {#if server.transport !== 'stdio'}<Button onclick={signOut}>Sign out</Button>{/if}
  {/snippet}
  <p class="muted">Its own endpoint, for a client that should see this server alone:</p>
  <CodeBlock label="Endpoint" text="{status.data?.url}/mcp/servers/{encodeURIComponent(server.name)}" />
  <p class="muted">Its entry in config.json, with secrets hidden:</p>
  <CodeBlock label="Entry" text={JSON.stringify(server.entry, null, 2)} />
  {#if server.pids.length > 0}<p class="muted">Process ID: {server.pids.join(', ')}</p>{/if}
</Card>
