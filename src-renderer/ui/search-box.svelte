<script lang="ts">
  import Search from '@lucide/svelte/icons/search';
  import type { HTMLInputAttributes } from 'svelte/elements';

  interface Props extends HTMLInputAttributes {
    value: string;
    /** Its accessible name and placeholder. */
    label: string;
  }
  let { value = $bindable(), label, ...rest }: Props = $props();

  function enterList(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
    if (event.key !== 'ArrowDown') return;
    const list = [...document.querySelectorAll<HTMLElement>('[role=grid]')].find(
      (grid) => event.currentTarget.compareDocumentPosition(grid) & Node.DOCUMENT_POSITION_FOLLOWING,
    );
    event.preventDefault();
    list?.focus();
  }
</script>

<div>
  <Search size={14} />
  <input
    type="search"
    aria-label={label}
    placeholder={label}
    spellcheck="false"
    onkeydown={enterList}
    {...rest}
    bind:value
  />
</div>

<style>
  div {
    position: relative;
    display: flex;
    flex: 1 1 auto;
    align-items: center;
    min-width: 120px;
    max-height: var(--control-height);
  }
  div > :global(svg) {
    position: absolute;
    left: 9px;
    color: var(--text-muted);
    pointer-events: none;
  }
  input {
    width: 100%;
    padding-left: 29px;
  }
</style>
