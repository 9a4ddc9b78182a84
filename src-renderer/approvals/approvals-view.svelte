<script lang="ts">
  import Siren from '@lucide/svelte/icons/siren';
  import { appState, go, provideCommands, route } from '../lib/index.ts';
  import { Button, Page, Tabs } from '../ui/index.ts';
  import HistoryTab from './history-tab.svelte';
  import OverrideDialog from './override-dialog.svelte';
  import QueueTab from './queue-tab.svelte';
  import RulesTab from './rules-tab.svelte';
  import StatisticsTab from './statistics-tab.svelte';

  const { approvals } = appState();
  const tabs = $derived([
    { value: 'queue', label: 'Queue', count: approvals.data?.pending },
    { value: 'rules', label: 'Rules' },
    { value: 'history', label: 'History' },
    { value: 'statistics', label: 'Statistics' },
  ]);
  /** The route's item is a tab, or else the id of a request. */
  const named = $derived(tabs.find(({ value }) => value === route.item)?.value);
  const tab = $derived(named ?? 'queue');
  let overriding = $state(false);

  provideCommands(() => [{ title: 'Emergency override…', run: () => (overriding = true) }]);
</script>

<Page
  title="Approvals"
  subtitle="Permission requests from Claude Code and from proxied tools"
  fill={tab === 'queue' || tab === 'history'}
>
  {#snippet actions()}
    <Button icon={Siren} onclick={() => (overriding = true)}>Override…</Button>
  {/snippet}
  {#snippet toolbar()}
    <Tabs label="Approvals" {tabs} value={tab} onchange={(item) => go({ view: 'approvals', item })} />
  {/snippet}
  {#if tab === 'queue'}
    <QueueTab selected={named ? undefined : route.item} />
  {:else if tab === 'rules'}
    <RulesTab />
  {:else if tab === 'history'}
    <HistoryTab />
  {:else}
    <StatisticsTab />
  {/if}
</Page>

{#if overriding}<OverrideDialog onclose={() => (overriding = false)} />{/if}
