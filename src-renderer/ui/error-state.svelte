<script lang="ts">
  import CircleX from '@lucide/svelte/icons/circle-x';
  import type { Failure } from '../../src-main/contract/errors.ts';
  import Button from './button.svelte';
  import EmptyState from './empty-state.svelte';

  let { failure, onretry }: { failure: Failure; onretry: () => unknown } = $props();
</script>

<EmptyState icon={CircleX} tone="failed" title={failure.message} text={failure.remedy}>
  <Button onclick={onretry}>Try again</Button>
</EmptyState>
