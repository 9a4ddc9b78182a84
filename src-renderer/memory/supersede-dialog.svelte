<script lang="ts">
  import { untrack } from 'svelte';
  import type { Memory } from '../../src-main/contract/memory-model.ts';
  import { call, go } from '../lib/index.ts';
  import { Dialog, Field } from '../ui/index.ts';

  let { memory, onclose }: { memory: Memory; onclose: () => void } = $props();
  let content = $state(untrack(() => memory.content));

  async function supersede(): Promise<void> {
    const succession = await call('memory.revise', { id: memory.id, content });
    go({ view: 'memory', item: succession.new.id });
  }
</script>

<Dialog
  title="Supersede memory"
  confirm="Supersede"
  disabled={!content.trim() || content === memory.content}
  onconfirm={supersede}
  {onclose}
>
  <Field label="What holds now" hint="It takes over the tier and tags. The old text stays as history.">
    {#snippet children(control)}<textarea {...control} rows="6" bind:value={content}></textarea>{/snippet}
  </Field>
</Dialog>
