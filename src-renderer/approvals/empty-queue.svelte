<script lang="ts">
  import Inbox from '@lucide/svelte/icons/inbox';
  import { call, live } from '../lib/index.ts';
  import { CodeBlock, EmptyState } from '../ui/index.ts';

  const claude = live(() => call('claude.status', {}), ['claude']);
  const unconnected = $derived(claude.data?.connected.approvals === false);
  const text = $derived.by(() => {
    if (unconnected) return 'To answer Claude Code’s permission prompts here, connect it:';
    const inAutoMode = claude.data && (claude.data.default_mode ?? 'auto') === 'auto';
    return `Requests show here, in the tray and as notifications.${inAutoMode ? ' Claude Code starts in auto mode, which rarely asks.' : ''}`;
  });
</script>

<EmptyState icon={Inbox} title="No request is waiting" {text}>
  {#if unconnected}<CodeBlock label="Command" text="gatehouse claude connect --approvals" />{/if}
</EmptyState>
