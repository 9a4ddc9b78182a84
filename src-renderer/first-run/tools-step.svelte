<script lang="ts">
  import { revealInvisible, type Field } from '../../src-main/contract/quarantine.ts';
  import { call, plural } from '../lib/index.ts';
  import { Button, Status } from '../ui/index.ts';
  import ChoiceList from './choice-list.svelte';
  import Choice from './choice.svelte';
  import type { Inspection } from './inspections.svelte.ts';

  let { inspections }: { inspections: Inspection[] } = $props();

  function descriptionOf(fields: Field[]): string {
    const { spans = [] } = fields.find(({ path }) => path === 'description') ?? fields[0] ?? {};
    return revealInvisible(spans.map(({ text }) => text).join(''));
  }

  async function signIn(inspection: Inspection): Promise<void> {
    await call('server.login', { name: inspection.name });
    await call('server.awaitLogin', { name: inspection.name });
    await inspection.inspect();
  }
</script>

<ChoiceList>
  {#each inspections as inspection (inspection.name)}
    {const { name, review, failure, flagged, tools } = $derived(inspection)}
    <Choice label={name} bind:checked={inspection.chosen} disabled={!review || flagged > 0}>
      {#snippet aside()}
        {#if failure}
          <Status
            level="failed"
            word={failure.code === 'needs_login' ? 'Needs a sign-in' : 'Did not start'}
          />
        {:else if !review}
          <Status level="busy" word="Starting" />
        {:else if flagged > 0}
          <Status level="attention" word="{flagged} flagged" />
        {:else}
          <Status level="ok" word="Nothing flagged" />
        {/if}
      {/snippet}
      {#if failure}
        <div class="row">
          <p class="muted grow">{failure.message} {failure.remedy}</p>
          {#if failure.code === 'needs_login'}
            <Button small onclick={() => signIn(inspection)}>Sign in</Button>
          {:else}
            <Button small onclick={() => inspection.inspect()}>Try again</Button>
          {/if}
        </div>
      {:else if review}
        {#each review.definitions.filter(({ findings }) => findings.length > 0) as definition (definition.hash)}
          <p>
            <code>{revealInvisible(definition.name)}</code>: {definition.findings
              .map(({ message }) => message)
              .join(' ')}
          </p>
        {/each}
        {#if flagged > 0}<p class="muted">
            It stays held. Review shows the flagged text and lets you approve the rest.
          </p>{/if}
        <details>
          <summary class="muted">{plural(tools, 'tool')}</summary>
          <dl>
            {#each review.definitions as definition (definition.hash)}
              <dt class="mono">{revealInvisible(definition.name)}</dt>
              <dd class="muted small">{descriptionOf(definition.fields)}</dd>
            {/each}
          </dl>
        </details>
      {:else}
        <p class="muted">A first download can take a minute or two.</p>
      {/if}
    </Choice>
  {/each}
</ChoiceList>

<style>
  summary {
    width: fit-content;
    cursor: pointer;
  }

  dt {
    margin-top: var(--space-2);
    overflow-wrap: anywhere;
  }

  dd {
    white-space: pre-wrap;
  }
</style>
