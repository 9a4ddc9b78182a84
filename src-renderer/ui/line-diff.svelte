<script lang="ts">
  import { diffRows, type DiffSource } from './diff-rows.ts';

  let props: DiffSource & { title?: string } = $props();
  const rows = $derived(diffRows(props));
  const SIGNS = { added: '+', removed: '−', same: '', gap: '' };
</script>

<figure>
  {#if props.title}<figcaption class="mono">{props.title}</figcaption>{/if}
  {#each rows as { kind, line, text }, index (index)}
    <div class="line mono {kind}">
      <span class="muted number">{line}</span>
      <span class="sign">{SIGNS[kind]}</span>
      <span class="text">{text}</span>
    </div>
  {:else}
    <p class="muted">No change.</p>
  {/each}
</figure>

<style>
  figure {
    flex: none;
    overflow: clip;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--surface);
  }
  figcaption,
  p {
    padding: 6px var(--space-3);
  }
  figcaption {
    border-bottom: 1px solid var(--border);
    background: var(--surface-sunken);
    overflow-wrap: anywhere;
  }
  .line {
    display: grid;
    grid-template-columns: minmax(40px, max-content) 22px minmax(0, 1fr);
    line-height: 20px;
  }
  .number,
  .sign {
    user-select: none;
  }
  .sign {
    color: var(--sign);
    text-align: center;
  }
  .text {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .added {
    --sign: var(--ok);
    background: var(--ok-soft);
  }
  .removed {
    --sign: var(--failed);
    background: var(--failed-soft);
  }
  .gap {
    background: var(--surface-sunken);
    color: var(--text-muted);
  }
</style>
