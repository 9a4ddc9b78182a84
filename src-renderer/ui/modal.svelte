<script lang="ts">
  import type { HTMLDialogAttributes } from 'svelte/elements';

  let { width, children, ...rest }: HTMLDialogAttributes & { width: number } = $props();

  function show(dialog: HTMLDialogElement): () => void {
    const opener = document.activeElement;
    dialog.showModal();
    // Removing a dialog, unlike closing it, does not give focus back.
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }
</script>

<dialog {...rest} style:width="{width}px" {@attach show}>{@render children?.()}</dialog>

<style>
  dialog {
    display: flex;
    flex-direction: column;
    max-width: calc(100vw - 48px);
    max-height: 84vh;
    margin-top: 9vh;
    padding: 0;
    overflow: hidden;
    border: 1px solid var(--border-strong);
    border-radius: 12px;
    background: var(--surface);
    color: var(--text);
    box-shadow: var(--shadow-float);
  }
  dialog::backdrop {
    background: var(--backdrop);
  }
</style>
