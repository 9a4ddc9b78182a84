<script lang="ts">
  import { isProjectTag, type Memory, type SearchHit } from '../../src-main/contract/memory-model.ts';
  import { formatAgo } from '../lib/index.ts';
  import TierBadge from './tier-badge.svelte';
  import { projectName, typeWord } from './words.ts';

  let { memory }: { memory: Memory | SearchHit } = $props();

  const facts = $derived([
    typeWord(memory.type),
    ...memory.tags.filter(isProjectTag).map(projectName),
    'match' in memory && memory.match === 'neighbour' ? 'next to a match' : formatAgo(memory.created_at),
  ]);
</script>

<div class="grow">
  <p>{(memory.summary ?? memory.content).slice(0, 300)}</p>
  <div class="row">
    <span class="grow truncate muted small">{facts.join(' · ')}</span>
    <TierBadge {memory} />
  </div>
</div>

<style>
  p {
    display: -webkit-box;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
    line-clamp: 2;
    margin-bottom: 2px;
    overflow: hidden;
  }
</style>
