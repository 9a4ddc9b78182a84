<script lang="ts">
  import { type Field, revealInvisible } from '../../src-main/contract/quarantine.ts';
  import MarkedText from './marked-text.svelte';

  let { fields, mono = false }: { fields: Field[]; mono?: boolean } = $props();
</script>

<!-- Nothing here is cut short or scrolls by itself, so no text can hide below a fold. -->
<dl>
  {#each fields as { path, spans }, index (index)}
    <dt class="mono small muted">
      {#each revealInvisible(path).split(/(?=\.)/) as step, place (place)}<wbr />{step}{/each}
    </dt>
    <dd class={{ mono }}><MarkedText {spans} /></dd>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: minmax(0, 30%) minmax(0, 1fr);
    align-items: baseline;
    gap: 6px var(--space-4);
    margin: 0;
  }
  dt,
  dd {
    margin: 0;
    overflow-wrap: anywhere;
  }
  dd {
    overflow: clip;
    line-height: 1.65;
    white-space: pre-wrap;
  }
</style>
