<script lang="ts">
  import CallsChart from '../activity/calls-chart.svelte';
  import { describeUnused, USAGE_DAYS } from '../activity/unused.ts';
  import {
    appState,
    call,
    formatCompact,
    formatNumber,
    formatPercent,
    go,
    hrefOf,
    live,
  } from '../lib/index.ts';
  import NoServers from '../servers/no-servers.svelte';
  import { Button, Card, Loaded, Notice, Page, Stat } from '../ui/index.ts';
  import { attentionItems } from './attention.ts';
  import AttentionCard from './attention-card.svelte';

  const { status, servers, reviews } = appState();
  const requests = live(() => call('approval.list', {}), ['approval']);
  const claude = live(() => call('claude.status', {}), ['claude']);
  const discord = live(() => call('discord.status', {}), ['discord']);
  const chart = live(() => call('activity.chart', { buckets: 48 }), ['activity'], { mergeMs: 2000 });
  const usage = live(() => call('activity.usage', { days: USAGE_DAYS }), ['activity', 'server'], {
    mergeMs: 1000,
  });

  const sources = [servers, reviews, requests, claude, discord];
  const unknown = $derived(sources.find(({ error }) => error)?.error);
  const items = $derived(
    attentionItems({
      status: status.data,
      servers: servers.data,
      reviews: reviews.data,
      requests: requests.data,
      claude: claude.data,
      discord: discord.data,
    }),
  );

  const all = $derived(servers.data ?? []);
  const ready = $derived(all.filter(({ state }) => state === 'connected' || state === 'idle').length);
  const tokens = $derived(usage.data?.reduce((sum, server) => sum + server.tokens, 0));
  const totals = $derived(chart.data?.all);
  const unused = $derived(describeUnused(usage.data ?? []));
  const claudeUsesUs = $derived(claude.data?.connected.proxy || claude.data?.adoptions.length !== 0);
</script>

<Page title="Overview" subtitle="What needs you now, and how the last 24 hours went">
  <Loaded query={status}>
    {#if all.length > 0}
      <div class="row stats">
        <Stat label="Servers ready" value={formatNumber(ready)} note="of {formatNumber(all.length)}" />
        <Stat
          label="Tools on offer"
          value={formatNumber(all.reduce((sum, { tools }) => sum + tools, 0))}
          note={tokens === undefined ? undefined : `about ${formatCompact(tokens)} tokens`}
        />
        <Stat label="Calls" value={totals ? formatNumber(totals.calls) : '–'} note="in 24 hours" />
        <Stat
          label="Errors"
          value={totals ? formatNumber(totals.errors) : '–'}
          note={totals?.calls ? `${formatPercent(totals.errors / totals.calls)} of calls` : 'in 24 hours'}
        />
      </div>
    {/if}

    {#if unknown}<Notice tone="failed" title={unknown.message}>{unknown.remedy}</Notice>{/if}
    {#if items.length > 0}
      <AttentionCard {items} />
    {:else if !unknown && all.length > 0 && !sources.some(({ loading }) => loading)}
      <Notice tone="ok" title="Nothing needs you.">
        No request or review waits, and no server has a fault.
      </Notice>
    {/if}

    {#if servers.data?.length === 0}
      <Card><NoServers /></Card>
    {:else if totals?.calls === 0 && !claudeUsesUs}
      <Notice title="Claude Code does not use these servers yet.">
        Connect it once, and every terminal shares them.
        {#snippet actions()}<Button onclick={() => go({ view: 'claude' })}>Open Claude</Button>{/snippet}
      </Notice>
    {/if}

    {#if chart.data?.all.calls}
      <Card title="Calls">
        {#snippet actions()}<a href={hrefOf({ view: 'activity' })}>All activity</a>{/snippet}
        <CallsChart chart={chart.data} height={88} />
      </Card>
      {#if unused}
        <Notice tone="off">
          {unused}
          {#snippet actions()}<a href={hrefOf({ view: 'activity', item: 'cost' })}>See which</a>{/snippet}
        </Notice>
      {/if}
    {/if}
  </Loaded>
</Page>

<style>
  .stats {
    gap: var(--space-4);
  }
</style>
