<script lang="ts">
  import Power from '@lucide/svelte/icons/power';
  import { appState, call, inElectron } from '../lib/index.ts';
  import { askToQuit } from '../lib/quit.svelte.ts';
  import { Button, Card, CopyButton, Loaded } from '../ui/index.ts';

  const { status } = appState();
</script>

<Card title="About">
  {#snippet actions()}
    {#if inElectron}<Button onclick={() => call('desktop.openFile', { which: 'logs' })}>
        Open logs
      </Button>{/if}
    <Button icon={Power} onclick={askToQuit}>Quit Gatehouse</Button>
  {/snippet}
  <Loaded query={status}>
    {#snippet children({ version, url, home })}
      <dl class="facts">
        <dt>Version</dt>
        <dd>{version}</dd>
        <dt>MCP endpoint</dt>
        <dd class="row"><code>{url}/mcp</code><CopyButton text="{url}/mcp" label="Copy endpoint" /></dd>
        <dt>Files</dt>
        <dd><code>{home}</code></dd>
      </dl>
    {/snippet}
  </Loaded>
</Card>
