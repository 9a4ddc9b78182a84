<script lang="ts">
  import { call } from '../lib/index.ts';
  import { Dialog, Field, Select } from '../ui/index.ts';
  import ReachNotice from './reach-notice.svelte';

  let { onclose }: { onclose: () => void } = $props();

  const MODES = [
    { value: 'deny', label: 'Deny everything' },
    { value: 'allow', label: 'Allow everything for a while' },
  ] as const;
  const EFFECTS = {
    deny: 'Waiting and new requests are denied, and so is every proxied call, until you end it.',
    allow:
      'Waiting and new requests are allowed unseen. Deny rules and read-only levels still hold; questions, plans and anything that touches Gatehouse still ask.',
  };
  let mode = $state<'deny' | 'allow'>('deny');
  let minutes = $state(15);
</script>

<Dialog
  title="Emergency override"
  confirm={mode === 'deny' ? 'Deny everything' : 'Allow everything'}
  danger
  onconfirm={() => call('approval.override', { mode, minutes: mode === 'allow' ? minutes : undefined })}
  {onclose}
>
  <Field label="What to do" hint={EFFECTS[mode]}>
    {#snippet children(control)}<Select {...control} options={MODES} bind:value={mode} />{/snippet}
  </Field>
  {#if mode === 'allow'}
    <Field label="Minutes">
      {#snippet children(control)}
        <input {...control} type="number" min="1" max="1440" required bind:value={minutes} />
      {/snippet}
    </Field>
  {/if}
  <ReachNotice />
</Dialog>
