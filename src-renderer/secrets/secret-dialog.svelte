<script lang="ts">
  import { untrack } from 'svelte';
  import { call, toast } from '../lib/index.ts';
  import { Dialog, Field } from '../ui/index.ts';

  interface Props {
    /** Empty for a new secret. */
    name: string;
    stored: string[];
    onclose: () => void;
  }
  let { name: given, stored, onclose }: Props = $props();
  let name = $state(untrack(() => given));
  let value = $state('');

  const replaces = $derived(stored.includes(name.trim()));

  // A password field drops line breaks, which would ruin a pasted private key.
  function keepLines(event: ClipboardEvent): void {
    const pasted = event.clipboardData?.getData('text').trim() ?? '';
    if (!pasted.includes('\n')) return;
    event.preventDefault();
    value = pasted;
  }

  async function save(): Promise<void> {
    await call('secret.set', { name: name.trim(), value });
    toast(`Stored. Refer to it as \${secret:${name.trim()}}.`);
  }
</script>

<Dialog
  title={given ? `Set ${given}` : 'Add a secret'}
  confirm={replaces ? 'Replace' : 'Save'}
  disabled={!name.trim() || !value}
  onconfirm={save}
  {onclose}
>
  {#if !given}
    <Field label="Name" hint={replaces ? 'A secret of this name exists, and will be replaced.' : undefined}>
      {#snippet children(control)}<input
          {...control}
          bind:value={name}
          placeholder="github"
          spellcheck="false"
        />{/snippet}
    </Field>
  {/if}
  <Field label="Value" hint="It is never shown again. Servers that use it reconnect.">
    {#snippet children(control)}<input
        {...control}
        type="password"
        autocomplete="off"
        bind:value
        onpaste={keepLines}
      />{/snippet}
  </Field>
</Dialog>
