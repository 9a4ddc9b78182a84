<script lang="ts" generics="Value">
  import type { HTMLSelectAttributes } from 'svelte/elements';
  import { attempt } from '../lib/action.svelte.ts';
  import type { Choice } from './types.ts';

  interface Props extends Omit<HTMLSelectAttributes, 'onchange' | 'value'> {
    value: Value;
    options: readonly Choice<Value>[];
    /** Its accessible name; leave it out inside a Field. */
    label?: string;
    /** A rejection becomes a toast and puts the earlier choice back. */
    onchange?: (value: Value) => unknown;
  }
  let { value = $bindable(), options, label, onchange, ...rest }: Props = $props();

  async function choose(next: Value): Promise<void> {
    const before = value;
    value = next;
    if (!(await attempt(() => onchange?.(next)))) value = before;
  }
</script>

<select aria-label={label} {...rest} bind:value={() => value, choose}>
  {#each options as option (option.value)}
    <option value={option.value}>{option.label}</option>
  {/each}
</select>

<style>
  select {
    max-width: 100%;
    padding-right: 28px;
    background:
      linear-gradient(45deg, transparent 50%, var(--text-muted) 50%) right 15px center / 4px 4px no-repeat,
      linear-gradient(-45deg, transparent 50%, var(--text-muted) 50%) right 11px center / 4px 4px no-repeat,
      var(--surface);
    text-overflow: ellipsis;
    appearance: none;
  }
</style>
