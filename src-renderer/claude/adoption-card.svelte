<script lang="ts">
  import type { ServerReference } from '../../src-main/contract/claude-edits.ts';
  import { appState, call, hrefOf, toast } from '../lib/index.ts';
  import { STATE_WORDS } from '../servers/server-states.ts';
  import { Button, Card, Status } from '../ui/index.ts';
  import { stage } from './staging.svelte.ts';

  /** `server` is Gatehouse's name for it. */
  let { server, reference }: { server: string; reference: ServerReference } = $props();
  const { servers } = appState();
  const status = $derived(servers.data?.find(({ name }) => name === server));

  const SHARING = {
    project: 'One instance per project folder',
    all: 'One instance for all projects',
    client: 'One instance per client',
  };

  async function share(value: keyof typeof SHARING, before: keyof typeof SHARING): Promise<void> {
    await call('config.set', { changes: [{ path: ['mcpServers', server, 'share'], value }] });
    toast(`${server}: ${SHARING[value].toLowerCase()}.`, { label: 'Undo', run: () => share(before, value) });
  }
</script>

<Card title="Behind Gatehouse">
  {#snippet actions()}
    {#if status && status.share !== 'all'}
      <Button
        title="It then runs with Gatehouse’s folder and environment"
        onclick={() => share('all', status.share)}
      >
        Share everywhere
      </Button>
    {/if}
    <Button onclick={() => stage({ action: 'release', ...reference })}>Release</Button>
  {/snippet}
  {#if status}
    <div class="row wrap">
      <a href={hrefOf({ view: status.state === 'quarantined' ? 'review' : 'servers', item: server })}>
        {server}
      </a>
      <Status level={status.level} word={STATE_WORDS[status.state]} />
      <span class="muted">{SHARING[status.share]}</span>
    </div>
  {:else}
    <p class="muted">It runs as {server}, once that is among Gatehouse’s servers.</p>
  {/if}
</Card>
