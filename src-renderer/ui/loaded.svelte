<script lang="ts" generics="Data">
  import type { Snippet } from 'svelte';
  import type { Live } from '../lib/live.svelte.ts';
  import ErrorState from './error-state.svelte';
  import LoadingState from './loading-state.svelte';

  let { query, children }: { query: Live<Data>; children: Snippet<[Data]> } = $props();
</script>

<!-- The shell announces a lost connection. What is on screen stays, so that nothing typed is lost. -->
{#if query.error && (query.error.code !== 'not_running' || query.data === undefined)}
  <ErrorState failure={query.error} onretry={query.reload} />
{:else if query.data === undefined}
  <LoadingState />
{:else}
  {@render children(query.data)}
{/if}
