<script lang="ts">
  import { onEvent, plural, provideCommands } from '../lib/index.ts';
  import { Badge, Button } from '../ui/index.ts';
  import PreviewDialog from './preview-dialog.svelte';
  import { discard, refreshPreview, saveStaged, settledEdits, staged } from './staging.svelte.ts';

  let previewing = $state(false);
  const sideEffects = $derived(staged.preview?.effects.filter((effect) => effect.side_effect).length ?? 0);

  // If the edits no longer apply, the list says why.
  $effect(() =>
    onEvent(
      ({ type }) => type === 'claude.changed' && !previewing && void refreshPreview().catch(() => undefined),
    ),
  );

  /** What the rows cannot show is previewed first. */
  async function save(): Promise<void> {
    if ((await settledEdits()).length === 0) return;
    if (staged.isPlain) await saveStaged();
    else previewing = true;
  }

  provideCommands(() => [
    { title: 'Save the staged changes', keys: 'Enter', run: save },
    ...(staged.edits.length > 0
      ? [{ title: 'Discard the staged changes', keys: 'Escape', run: discard }]
      : []),
  ]);
</script>

{#if staged.edits.length > 0 && staged.preview}
  <section class="row bar" aria-label="Staged changes">
    <strong role="status">{plural(staged.edits.length, 'staged change')}</strong>
    {#if sideEffects > 0}<Badge tone="attention">{plural(sideEffects, 'side effect')}</Badge>{/if}
    <span class="grow truncate muted">{staged.preview.summary.at(-1)}</span>
    <Button variant="ghost" aria-keyshortcuts="Escape" title="Esc" onclick={discard}>Discard</Button>
    <Button onclick={() => (previewing = true)}>Preview</Button>
    <Button variant="primary" aria-keyshortcuts="Enter" title="Enter" onclick={save}>Save</Button>
  </section>
  {#if previewing}
    <PreviewDialog
      title="Save these changes?"
      confirm="Save"
      preview={staged.preview}
      onconfirm={() => saveStaged().then(() => (previewing = false))}
      onclose={() => (previewing = false)}
    />
  {/if}
{/if}

<style>
  .bar {
    flex: none;
    margin-top: auto;
    padding: var(--space-2) var(--space-4);
    border-top: 1px solid var(--border);
    background: var(--accent-soft);
    white-space: nowrap;
  }
</style>
