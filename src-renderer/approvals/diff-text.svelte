<script lang="ts">
  let { text }: { text: string } = $props();

  const KINDS: Record<string, string> = { '+': 'added', '-': 'removed', ' ': 'same' };

  /** Runs of like lines, so that a long file is a few elements. */
  const runs = $derived.by(() => {
    const found: { kind: string; lines: string[] }[] = [];
    let inHunks = false;
    for (const line of text.split('\n')) {
      inHunks ||= line.startsWith('@@');
      const kind = (inHunks && KINDS[line.charAt(0)]) || 'header';
      const last = found.at(-1);
      if (last?.kind === kind) last.lines.push(line);
      else found.push({ kind, lines: [line] });
    }
    return found;
  });
</script>

<div role="group" aria-label="Changes">
  {#each runs as { kind, lines }, index (index)}<pre class={kind}>{lines.join('\n')}</pre>{/each}
</div>

<style>
  div {
    flex: none;
    overflow: clip;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--surface);
  }
  pre {
    padding: 0 var(--space-3);
    line-height: 20px;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .header {
    padding-block: var(--space-1);
    background: var(--surface-sunken);
    color: var(--text-muted);
  }
  .added {
    background: var(--ok-soft);
  }
  .removed {
    background: var(--failed-soft);
  }
</style>
