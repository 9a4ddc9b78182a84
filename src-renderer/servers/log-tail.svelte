<script lang="ts">
  import ScrollText from '@lucide/svelte/icons/scroll-text';
  import { call, live } from '../lib/index.ts';
  import { CodeBlock, EmptyState, Loaded } from '../ui/index.ts';

  let { name }: { name: string } = $props();
  const log = live(() => call('server.logs', { name, lines: 500 }), [], { everyMs: 1500 });
</script>

<Loaded query={log}>
  {#snippet children({ file, lines })}
    {#if lines.length === 0}
      <EmptyState icon={ScrollText} title="Nothing logged yet" text="What the server prints appears here." />
    {:else}
      <div class="tail"><CodeBlock label="Log" text={lines.join('\n')} follow /></div>
      <p class="muted small">Following the end of <code>{file}</code></p>
    {/if}
  {/snippet}
</Loaded>

<style>
  .tail {
    display: grid;
    flex: 1;
    grid-template-rows: minmax(0, 1fr);
    min-height: 160px;
  }
</style>
