<script lang="ts">
  import Spinner from './spinner.svelte';

  let { text = 'Loading…' }: { text?: string } = $props();
</script>

<div class="row muted" role="status" aria-busy="true"><Spinner />{text}</div>

<style>
  /* Most answers come at once, and a flash of spinner would make them feel slower. */
  div {
    justify-content: center;
    margin: auto;
    padding: var(--space-6);
    animation: appear 0.2s step-end;
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
</style>
