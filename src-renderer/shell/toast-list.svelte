<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { dismissToast, shownToasts } from '../lib/toasts.svelte.ts';
  import { Button, Notice } from '../ui/index.ts';

  let layer: HTMLElement;

  // Showing the popover anew lifts it above any dialog opened since.
  $effect(() => {
    if (shownToasts().length > 0) layer.hidePopover();
    layer.showPopover();
  });
</script>

<section class="stack" popover="manual" aria-label="Notifications" aria-live="polite" bind:this={layer}>
  {#each shownToasts() as { id, level, message, remedy, action } (id)}
    <div class="toast">
      <Notice tone={level} title={message}>
        {remedy}
        {#snippet actions()}
          {#if action}
            <Button
              small
              onclick={async () => {
                await action.run();
                dismissToast(id);
              }}
            >
              {action.label}
            </Button>
          {/if}
          <Button small variant="ghost" icon={X} label="Dismiss" onclick={() => dismissToast(id)} />
        {/snippet}
      </Notice>
    </div>
  {/each}
</section>

<style>
  section {
    inset: auto auto var(--space-4) 50%;
    width: 420px;
    padding: 0;
    overflow: visible;
    border: 0;
    background: none;
    color: inherit;
    translate: -50%;
  }
  .toast {
    border-radius: var(--radius);
    box-shadow: var(--shadow-float);
  }
  .toast :global(.actions) {
    margin: -4px -6px -4px 0;
  }
</style>
