<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import Siren from '@lucide/svelte/icons/siren';
  import { appState, go, provideCommands, route } from '../lib/index.ts';
  import { Button, Page, Select, Tabs } from '../ui/index.ts';
  import AddRuleDialog from './add-rule-dialog.svelte';
  import HistoryTab from './history-tab.svelte';
  import OverrideDialog from './override-dialog.svelte';
  import QueueTab from './queue-tab.svelte';
  import RulesTab from './rules-tab.svelte';
  import StatisticsTab from './statistics-tab.svelte';

  const PERIODS = [
    { value: 1, label: 'Last 24 hours' },
    { value: 7, label: 'Last 7 days' },
    { value: 30, label: 'Last 30 days' },
    { value: undefined, label: 'All time' },
  ];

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
  let adding = $state(false);
  let days = $state<number | undefined>(30);

  provideCommands(() => [{ title: 'Emergency override…', run: () => (overriding = true) }]);
</script>

<Page
  title="Approvals"
  subtitle="Permission requests from Claude Code and from proxied tools"
  fill={tab === 'queue' || tab === 'history'}
>
  {#snippet actions()}
    <Button icon={Siren} onclick={() => (overriding = true)}>Override…</Button>
    {#if tab === 'rules'}
      <Button variant="primary" icon={Plus} onclick={() => (adding = true)}>Add rule</Button>
    {/if}
  {/snippet}
  {#snippet toolbar()}
    <Tabs label="Approvals" {tabs} value={tab} onchange={(item) => go({ view: 'approvals', item })} />
    {#if tab === 'statistics'}<Select label="Period" options={PERIODS} bind:value={days} />{/if}
  {/snippet}
  {#if tab === 'queue'}
    <QueueTab selected={named ? undefined : route.item} />
  {:else if tab === 'rules'}
    <RulesTab />
  {:else if tab === 'history'}
    <HistoryTab />
  {:else}
    <StatisticsTab {days} />
  {/if}
</Page>

{#if adding}<AddRuleDialog onclose={() => (adding = false)} />{/if}
{#if overriding}<OverrideDialog onclose={() => (overriding = false)} />{/if}
