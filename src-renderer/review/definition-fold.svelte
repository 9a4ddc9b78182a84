<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { DefinitionReview } from '../../src-main/contract/quarantine.ts';

  interface Props {
    title: string;
    definitions: DefinitionReview[];
    card: Snippet<[DefinitionReview]>;
  }
  let { title, definitions, card }: Props = $props();
  let open = $state(false);
</script>

{#if definitions.length > 0}
  <details bind:open>
    <summary>{title} <span class="muted number">{definitions.length}</span></summary>
    {#if open}
      <div class="stack">
        {#each definitions as definition (definition.hash)}{@render card(definition)}{/each}
      </div>
    {/if}
  </details>
{/if}

<style>
  summary {
    font-weight: 600;
    cursor: pointer;
  }
  .stack {
    margin-top: var(--space-3);
  }
</style>
