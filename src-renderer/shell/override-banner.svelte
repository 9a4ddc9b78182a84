<script lang="ts">
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import { appState, call, formatDuration, now } from '../lib/index.ts';
  import { Button } from '../ui/index.ts';

  const { approvals } = appState();
  const override = $derived(approvals.data?.override);
</script>

{#if override && override.mode !== 'off'}
  <section class="row" aria-label="Override" data-tone={override.mode === 'allow' ? 'failed' : 'attention'}>
    <TriangleAlert size={16} />
    <p class="grow">
      <strong role="alert">
        Override on: every request that reaches Gatehouse is {override.mode === 'allow'
          ? 'allowed'
          : 'denied'}.
      </strong>
      {#if override.until}Ends in {formatDuration(Math.max(1000, Date.parse(override.until) - now()))}.{/if}
    </p>
    <Button small onclick={() => call('approval.override', { mode: 'off' })}>End override</Button>
  </section>
{/if}

<style>
  section {
    padding: var(--space-2) var(--space-5);
    border-bottom: 1px solid var(--tone);
    background: var(--tone-soft);
    color: var(--tone);
    font-variant-numeric: tabular-nums;
  }
</style>
