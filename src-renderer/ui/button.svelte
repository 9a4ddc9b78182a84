<script lang="ts">
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import { action } from '../lib/action.svelte.ts';
  import Spinner from './spinner.svelte';
  import type { Icon } from './types.ts';

  interface Props extends Omit<HTMLButtonAttributes, 'onclick'> {
    variant?: 'default' | 'primary' | 'danger' | 'ghost';
    small?: boolean;
    icon?: Icon;
    /** Name and tooltip of a button that shows only its icon. */
    label?: string;
    busy?: boolean;
    /** While a returned promise is pending the button shows progress; a rejection becomes a toast. */
    onclick?: (event: MouseEvent) => unknown;
  }
  let { variant = 'default', small, icon: Glyph, label, busy, onclick, children, ...rest }: Props = $props();

  const click = action((event: MouseEvent) => onclick?.(event));
  const working = $derived(busy || click.busy);
</script>

<button
  type="button"
  aria-label={label}
  title={label}
  aria-busy={working}
  {...rest}
  class={[variant, { compact: small, square: !children }, rest.class]}
  onclick={(event) => (busy ? event.preventDefault() : click.run(event))}
>
  {#if working}<Spinner />{:else if Glyph}<Glyph size={14} />{/if}
  {@render children?.()}
</button>

<style>
  button {
    --height: var(--control-height);
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 6px;
    height: var(--height);
    padding: 0 var(--space-3);
    border: 1px solid transparent;
    border-radius: var(--radius);
    background: none;
    font-weight: 500;
    white-space: nowrap;
    cursor: pointer;
  }
  button:disabled {
    cursor: default;
  }
  .default {
    border-color: var(--border-strong);
    background: var(--surface-raised);
    color: var(--text);
    box-shadow: var(--shadow-card);
  }
  .ghost {
    color: var(--text-muted);
  }
  .default:hover:enabled,
  .ghost:hover:enabled {
    background: var(--surface-hover);
    color: var(--text);
  }
  .primary {
    --fill: var(--accent-fill);
  }
  .danger {
    --fill: var(--danger-fill);
  }
  .primary,
  .danger {
    background: var(--fill);
    color: var(--on-fill);
  }
  .primary:hover:enabled,
  .danger:hover:enabled {
    background: color-mix(in srgb, var(--fill) 88%, black);
  }
  .compact {
    --height: 26px;
    padding: 0 9px;
    font-size: var(--text-sm);
  }
  .square {
    width: var(--height);
    padding: 0;
  }
</style>
