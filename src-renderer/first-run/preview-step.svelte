<script lang="ts">
  import type { FirstRunChoices, FirstRunPreview } from '../../src-main/contract/first-run.ts';
  import { Card, LineDiff } from '../ui/index.ts';

  let { preview, choices }: { preview: FirstRunPreview; choices: FirstRunChoices } = $props();
  const lines = $derived([
    ...preview.claude.summary,
    ...(preview.copied ? ['Copy the chosen servers of other clients into Gatehouse.'] : []),
    ...(choices.launchAtLogin ? ['Add Gatehouse to the programs that start at login.'] : []),
    ...(choices.servers.length > 0 ? ['Start each chosen server once, to show you its tools.'] : []),
  ]);
</script>

<Card>
  <ul>
    {#each lines as line, index (index)}<li>{line}</li>{:else}<li>Nothing changes.</li>{/each}
  </ul>
  {#each preview.claude.notes as note, index (index)}<p class="muted small">{note}</p>{/each}
</Card>
{#each preview.claude.files as { file, diff } (file)}<LineDiff title={file} patch={diff} />{/each}
{#if preview.copied}<LineDiff
    title="{preview.configFile}, under mcpServers"
    before=""
    after={preview.copied}
  />{/if}

<style>
  ul {
    padding-left: var(--space-4);
    list-style: disc;
  }
</style>
