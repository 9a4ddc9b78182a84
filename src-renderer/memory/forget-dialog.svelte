<script lang="ts">
  import type { Memory } from '../../src-main/contract/memory-model.ts';
  import { call, go, toast } from '../lib/index.ts';
  import { CodeBlock, Dialog } from '../ui/index.ts';

  let { memory, onclose }: { memory: Memory; onclose: () => void } = $props();

  async function forget(): Promise<void> {
    const [restored] = (await call('memory.forget', { id: memory.id })).restored;
    go({ view: 'memory', item: restored });
    toast(restored ? 'Forgotten. The memory it had superseded is live again.' : 'Forgotten.');
  }
</script>

<Dialog title="Forget this memory?" confirm="Forget" danger onconfirm={forget} {onclose}>
  <p>
    It is deleted for good, with its tags and links. To keep it out of sessions only, edit it to Archived.
  </p>
  <CodeBlock label="Content" text={memory.content} maxHeight={160} />
</Dialog>
