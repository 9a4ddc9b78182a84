<script lang="ts">
  import { untrack } from 'svelte';
  import type { ServerEntry } from '../../src-main/contract/server-entry.ts';
  import { editConfig } from '../lib/config-edit.ts';
  import { toast } from '../lib/index.ts';
  import { Dialog } from '../ui/index.ts';
  import { draftOf, editedEntry } from './entry-draft.ts';
  import EntryForm from './entry-form.svelte';

  let { name, entry, onclose }: { name: string; entry: ServerEntry; onclose: () => void } = $props();
  let draft = $state(untrack(() => draftOf(entry)));

  async function save(): Promise<void> {
    await editConfig(['mcpServers', name], entry, editedEntry(entry, draft));
    toast(`Saved ${name}.`);
  }
</script>

<Dialog title="Edit {name}" confirm="Save" wide onconfirm={save} {onclose}>
  <EntryForm bind:draft />
  {#snippet footer()}
    <span class="muted small">A changed command or URL puts the server back in quarantine.</span>
  {/snippet}
</Dialog>
