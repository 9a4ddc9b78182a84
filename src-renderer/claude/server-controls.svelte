<script lang="ts">
  import type { ClaudePlugin, ClaudeServer } from '../../src-main/contract/claude.ts';
  import { Button, Card, Field, Select, Switch } from '../ui/index.ts';
  import { canSwitch, toggle } from './server-rows.ts';
  import { stage } from './staging.svelte.ts';

  let {
    server,
    project,
    plugin,
  }: { server: ClaudeServer; project: string; plugin: ClaudePlugin | undefined } = $props();
  const { name, approval } = $derived(server);

  const ANSWERS = { approved: 'Approved.', rejected: 'Rejected.', pending: 'Not answered yet.' };
  const MODES = [
    { value: 'on', label: 'On' },
    { value: 'soft_off', label: 'Servers off' },
    { value: 'hard_off', label: 'Whole plugin off' },
  ] as const;
</script>

<Card title="How it is controlled">
  <Field
    inline
    label="On in this project"
    hint="The switch that /mcp uses: disabledMcpServers. The definition and other projects are untouched."
  >
    {#snippet children(control)}
      <Switch
        {...control}
        checked={server.state === 'loaded'}
        disabled={!canSwitch(server)}
        onchange={() => toggle(server, project)}
      />
    {/snippet}
  </Field>
  {#if approval}
    <div class="row">
      <div class="grow">
        <p class="label">Approval</p>
        <p class="muted small">
          {ANSWERS[approval]} Kept in this project’s local settings; a rejection beats every approval.
        </p>
      </div>
      {#if approval !== 'rejected'}<Button onclick={() => stage({ action: 'reject', project, name })}>
          Reject
        </Button>{/if}
      {#if approval !== 'approved'}<Button onclick={() => stage({ action: 'approve', project, name })}>
          Approve
        </Button>{/if}
    </div>
  {/if}
  {#if plugin}
    {const id = $derived(plugin.id)}
    <Field
      inline
      label="Plugin {id}"
      hint="{plugin.inherited
        ? 'Inherited from wider settings.'
        : 'Set for this project.'} With only its servers off, its commands and skills stay."
    >
      {#snippet children(control)}
        <div class="row">
          {#if !plugin.inherited}
            <Button
              title="Remove this project’s own setting"
              onclick={() => stage({ action: 'plugin', project, id, mode: 'inherit' })}
            >
              Inherit
            </Button>
          {/if}
          <Select
            {...control}
            options={MODES}
            value={plugin.mode}
            onchange={(mode) => stage({ action: 'plugin', project, id, mode })}
          />
        </div>
      {/snippet}
    </Field>
  {/if}
  <Field
    inline
    label="Block in every project"
    hint="Turns it off everywhere, through deniedMcpServers in your settings."
  >
    {#snippet children(control)}
      <Switch
        {...control}
        checked={server.off_everywhere}
        onchange={(off) => stage({ action: off ? 'disable' : 'enable', project, name, everywhere: true })}
      />
    {/snippet}
  </Field>
</Card>

<style>
  .label {
    font-weight: 500;
  }
</style>
