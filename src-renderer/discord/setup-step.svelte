<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import type { Snippet } from 'svelte';

  interface Props {
    number: number;
    title: string;
    done: boolean;
    /** An earlier step is still open, so only the title shows. */
    locked?: boolean;
    children: Snippet;
  }
  let { number, title, done, locked = false, children }: Props = $props();
</script>

<li>
  <span class="mark" data-tone={done ? 'ok' : locked ? 'off' : 'accent'}>
    {#if done}<Check size={14} /><span class="visually-hidden">Done</span>{:else}{number}{/if}
  </span>
  <div class="stack grow">
    <h3 class={{ muted: locked }}>{title}</h3>
    {#if !locked}{@render children()}{/if}
  </div>
</li>

<style>
  li {
    display: flex;
    gap: var(--space-3);
    padding: var(--space-3) 0;
  }

  div {
    gap: var(--space-2);
    padding-top: 2px;
  }

  .mark {
    display: grid;
    flex: none;
    place-items: center;
    width: 24px;
    height: 24px;
    border-radius: 50%;
    background: var(--tone-soft);
    color: var(--tone);
    font-weight: 600;
  }
</style>
