<script lang="ts">
  import Brain from '@lucide/svelte/icons/brain';
  import Plus from '@lucide/svelte/icons/plus';
  import { call, live, plural, provideCommands } from '../lib/index.ts';
  import { Button, CodeBlock, EmptyState, Loaded, Notice, Page, Tabs } from '../ui/index.ts';
  import ContextPreview from './context-preview.svelte';
  import EditDialog from './edit-dialog.svelte';
  import MemoryBrowser from './memory-browser.svelte';

  const TABS = [
    { value: 'browse', label: 'Memories' },
    { value: 'context', label: 'What Claude gets' },
  ];
  // Counting takes a while in a large store, and a busy session writes often.
  const status = live(() => call('memory.status', {}), ['memory'], { mergeMs: 250 });
  const tags = live(() => call('memory.tags', {}), ['memory'], { mergeMs: 250 });
  let tab = $state('browse');
  let adding = $state(false);

  provideCommands(() => [{ title: 'New memory', run: () => (adding = true) }]);
</script>

<Page
  title="Memory"
  subtitle={status.data && `${plural(status.data.memories, 'memory', 'memories')} in ${status.data.file}`}
  fill={tab === 'browse'}
>
  {#snippet toolbar()}<Tabs label="Memory" tabs={TABS} bind:value={tab} />{/snippet}
  {#snippet actions()}
    <Button icon={Plus} variant="primary" onclick={() => (adding = true)}>New memory</Button>
  {/snippet}
  <Loaded query={status}>
    {#snippet children({ memories, superseded, read_only })}
      {#if read_only}
        <div class={{ padded: tab === 'browse' }}>
          <Notice tone="attention" title="Read-only">{read_only}</Notice>
        </div>
      {/if}
      {#if tab === 'context'}
        <ContextPreview tags={tags.data ?? []} onshow={() => (tab = 'browse')} />
      {:else if memories + superseded > 0}
        <MemoryBrowser tags={tags.data ?? []} />
      {:else}
        <EmptyState
          icon={Brain}
          title="Nothing remembered yet"
          text="Once connected, Claude keeps decisions, preferences and findings here, and starts each session with the pinned ones. You can also import from ctx or server-memory."
        >
          <CodeBlock
            label="Commands"
            text={['gatehouse claude connect --memory', 'gatehouse memory import FILE'].join('\n')}
          />
        </EmptyState>
      {/if}
    {/snippet}
  </Loaded>
</Page>

{#if adding}<EditDialog onclose={() => (adding = false)} />{/if}

<style>
  .padded {
    padding: var(--space-3) var(--space-5);
    border-bottom: 1px solid var(--border);
  }
</style>
