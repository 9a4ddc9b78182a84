<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import { LEVELS, RULE_EFFECTS, type RuleEffect } from '../../src-main/contract/approvals-config.ts';
  import type { RuleScope } from '../../src-main/contract/approvals.ts';
  import { call, live, toast } from '../lib/index.ts';
  import { Badge, Button, Card, Loaded, Select } from '../ui/index.ts';
  import AddRuleDialog from './add-rule-dialog.svelte';
  import ReachNotice from './reach-notice.svelte';
  import { LEVEL_LABELS, scopeName } from './words.ts';

  const TONES = { deny: 'failed', ask: 'attention', allow: 'ok' } as const;
  const OWN_LEVELS = LEVELS.map((value) => ({ value, label: LEVEL_LABELS[value] }));
  const LEVELS_OR_INHERITED = [{ value: null, label: 'Level of the wider scope' }, ...OWN_LEVELS];

  const policies = live(() => call('approval.rules', {}), ['config']);
  let adding = $state(false);

  async function remove(scope: RuleScope, effect: RuleEffect, rule: string): Promise<void> {
    await call('approval.removeRule', { scope, effect, rule });
    toast(`Removed ${rule}.`, {
      label: 'Undo',
      run: () => call('approval.addRule', { scope, effect, rule }),
    });
  }
</script>

<ReachNotice />
<Loaded query={policies}>
  {#snippet children(scopes)}
    <div class="row">
      <p class="grow muted">Deny beats ask, and ask beats allow, in whichever scope they stand.</p>
      <Button variant="primary" icon={Plus} onclick={() => (adding = true)}>Add rule</Button>
    </div>
    {#each scopes as policy (JSON.stringify(policy.scope))}
      {const scope = $derived(policy.scope)}
      {const rows = $derived(
        RULE_EFFECTS.flatMap((effect) => policy[effect].map((rule) => ({ effect, rule }))),
      )}
      <Card title={scopeName(scope)} description={scope.kind === 'project' ? scope.project : undefined} flush>
        {#snippet actions()}
          <Select
            label="Level: {scopeName(scope)}"
            value={policy.level ?? (scope.kind === 'global' ? 'standard' : null)}
            options={scope.kind === 'global' ? OWN_LEVELS : LEVELS_OR_INHERITED}
            onchange={(level) => call('approval.setLevel', { scope, level })}
          />
        {/snippet}
        <ul>
          {#each rows as { effect, rule }, index (index)}
            <li class="row">
              <span class="effect"><Badge tone={TONES[effect]}>{effect}</Badge></span>
              <span class="grow mono">{rule}</span>
              <Button
                small
                variant="ghost"
                icon={X}
                label="Remove {effect} rule {rule}"
                onclick={() => remove(scope, effect, rule)}
              />
            </li>
          {:else}
            <li class="row muted">No rules.</li>
          {/each}
        </ul>
      </Card>
    {/each}
    {#if adding}<AddRuleDialog
        scopes={scopes.map(({ scope }) => scope)}
        onclose={() => (adding = false)}
      />{/if}
  {/snippet}
</Loaded>

<style>
  ul {
    margin: 0;
    padding: 0;
  }
  li {
    min-height: 38px;
    padding: var(--space-1) var(--space-4);
    overflow-wrap: anywhere;
  }
  li + li {
    border-top: 1px solid var(--border);
  }
  .effect {
    flex: none;
    width: 56px;
  }
</style>
