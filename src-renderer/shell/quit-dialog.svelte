<script lang="ts">
  import { call } from '../lib/index.ts';
  import { quitting } from '../lib/quit.svelte.ts';
  import { Dialog } from '../ui/index.ts';
</script>

{#if quitting.warning}
  <Dialog
    title="Quit Gatehouse?"
    confirm="Quit"
    danger
    onconfirm={() => call('app.quit', {})}
    onclose={() => (quitting.warning = undefined)}
  >
    <p>{quitting.warning}</p>
  </Dialog>
{/if}
