<script lang="ts">
  import { call, inElectron, toast } from '../lib/index.ts';
  import { Button } from '../ui/index.ts';

  let { name }: { name: string } = $props();
  let page = $state<string>();

  async function signIn(): Promise<void> {
    try {
      // In a browser tab Gatehouse may run on another machine, so the person follows the link themselves.
      page = (await call('server.login', { name, open: inElectron })).url;
      await call('server.awaitLogin', { name });
      toast(`Signed in to ${name}.`);
    } finally {
      page = undefined;
    }
  }
</script>

{#if page && /^https?:/.test(page)}<a href={page} target="_blank" rel="noreferrer">
    Open the sign-in page
  </a>{/if}
<Button onclick={signIn}>{page ? 'Waiting…' : 'Sign in'}</Button>
