<script lang="ts">
  import ScanSearch from '@lucide/svelte/icons/scan-search';
  import { type Failure, toFailure } from '../../src-main/contract/errors.ts';
  import type { Review } from '../../src-main/contract/quarantine.ts';
  import { call, onEvent } from '../lib/index.ts';
  import SignInButton from '../servers/sign-in-button.svelte';
  import { Button, Notice } from '../ui/index.ts';

  let { review, oninspected }: { review: Review; oninspected: (review: Review) => void } = $props();
  let failure = $state.raw<Failure>();

  async function inspect(): Promise<void> {
    failure = undefined;
    try {
      oninspected(await call('quarantine.inspect', { name: review.name, fingerprint: review.fingerprint }));
    } catch (error) {
      failure = toFailure(error);
    }
  }

  $effect(() =>
    onEvent((event) => {
      if (event.type === 'login.completed' && event.name === review.name && failure?.code === 'needs_login')
        void inspect();
    }),
  );
</script>

<div class="row">
  <p class="grow muted">
    {#if review.inspected}
      It was started once to read the definitions below, and then stopped.
    {:else}
      Inspect starts it, with your rights, just long enough to read its definitions. No client sees them.
    {/if}
  </p>
  <Button icon={ScanSearch} variant={review.inspected ? 'default' : 'primary'} onclick={inspect}>
    {review.inspected ? 'Inspect again' : 'Inspect'}
  </Button>
</div>
{#if failure}
  <Notice tone="failed" title={failure.message}>
    <p>{failure.remedy}</p>
    {#snippet actions()}
      {#if failure?.code === 'needs_login'}<SignInButton name={review.name} />{/if}
    {/snippet}
  </Notice>
{/if}
