<script lang="ts">
  import type { ClaudeProblem } from '../../src-main/contract/claude.ts';
  import { Notice } from '../ui/index.ts';

  let { problems }: { problems: ClaudeProblem[] } = $props();
</script>

{#each problems as { level, message, remedy }, index (index)}
  <Notice tone={level === 'error' ? 'failed' : 'attention'}><p>{message} {remedy}</p></Notice>
{/each}

<style>
  p {
    overflow-wrap: anywhere;
  }
</style>
