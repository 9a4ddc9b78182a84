<script lang="ts">
  import type { ClaudeEdit } from '../../src-main/contract/claude-edits.ts';
  import type { ClaudePreview } from '../../src-main/contract/claude.ts';
  import PreviewDialog from '../claude/preview-dialog.svelte';
  import { call, toast } from '../lib/index.ts';
  import { Button } from '../ui/index.ts';

  const edits: ClaudeEdit[] = [{ action: 'release_all' }, { action: 'disconnect' }];
  let preview = $state.raw<ClaudePreview>();

  async function ask(): Promise<void> {
    const planned = await call('claude.preview', { edits });
    if (planned.changed) preview = planned;
    else toast('Claude’s files hold nothing of Gatehouse.');
  }

  async function remove(): Promise<void> {
    const { id } = await call('claude.apply', { edits, expect: preview?.fingerprint });
    const undo = id === null ? undefined : { label: 'Undo', run: () => call('claude.undo', { id }) };
    toast('Gatehouse is removed from Claude. Restart running sessions.', undo);
  }
</script>

<Button onclick={ask}>Remove Gatehouse from Claude…</Button>

{#if preview}
  <PreviewDialog
    title="Remove Gatehouse from Claude?"
    confirm="Remove"
    {preview}
    onconfirm={remove}
    onclose={() => (preview = undefined)}
  />
{/if}
