<script lang="ts">
  import { call, live } from '../lib/index.ts';
  import { Loaded } from '../ui/index.ts';
  import ServerPanes from './server-panes.svelte';
  import { settledEdits } from './staging.svelte.ts';

  /** `project` is undefined for Claude Desktop. */
  let { project, onadd }: { project: string | undefined; onadd: () => void } = $props();

  const listing = live(async () => {
    const edits = await settledEdits();
    return project === undefined
      ? { ...(await call('claude.desktop', { edits })), plugins: [] }
      : call('claude.list', { project, edits });
  }, ['claude', 'config']);
</script>

<Loaded query={listing}>
  {#snippet children(data)}<ServerPanes {project} listing={data} {onadd} />{/snippet}
</Loaded>
