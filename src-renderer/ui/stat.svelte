<script lang="ts">
  let { label, value, note }: { label: string; value: string; note?: string } = $props();
</script>

<dl>
  <dt class="muted small">{label}</dt>
  <dd class="value">{value}</dd>
  {#if note}<dd class="muted small truncate">{note}</dd>{/if}
</dl>

<style>
  dl {
    flex: 1;
    align-self: stretch;
    min-width: 0;
    padding: var(--space-3) var(--space-4);
    border: 1px solid var(--border);
    border-radius: var(--radius-lg);
    background: var(--surface);
    box-shadow: var(--shadow-card);
  }
  .value {
    font-size: 22px;
    font-weight: 600;
    letter-spacing: -0.02em;
    white-space: nowrap;
  }
</style>
