<script lang="ts">
  import { toFailure } from '../../src-main/contract/errors.ts';
  import { provideAppState } from '../lib/app-state.ts';
  import { runShortcut } from '../lib/commands.svelte.ts';
  import { provideCommands, route } from '../lib/index.ts';
  import { ErrorState } from '../ui/index.ts';
  import { appCommands } from './app-commands.ts';
  import CommandPalette from './command-palette.svelte';
  import OverrideBanner from './override-banner.svelte';
  import QuitDialog from './quit-dialog.svelte';
  import SideBar from './side-bar.svelte';
  import ToastList from './toast-list.svelte';
  import { VIEWS } from './views.ts';

  const app = provideAppState();
  const view = $derived(VIEWS[route.view]);
  let paletteOpen = $state(false);

  provideCommands(() => appCommands(app, () => (paletteOpen = true)));

  $effect(() => {
    document.documentElement.dataset.theme = app.config.data?.config.desktop.theme ?? 'system';
  });
</script>

<svelte:window onkeydown={runShortcut} />
<svelte:head><title>{view.title} – Gatehouse</title></svelte:head>

<div class="shell">
  <SideBar onsearch={() => (paletteOpen = true)} />
  <main>
    <OverrideBanner />
    {#key view}
      <svelte:boundary onerror={(error) => console.error(error)}>
        <view.component />
        {#snippet failed(error, reset)}<ErrorState failure={toFailure(error)} onretry={reset} />{/snippet}
      </svelte:boundary>
    {/key}
  </main>
</div>
{#if paletteOpen}<CommandPalette onclose={() => (paletteOpen = false)} />{/if}
<QuitDialog />
<ToastList />

<style>
  .shell {
    display: flex;
    height: 100%;
  }
  main {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
  }
</style>
