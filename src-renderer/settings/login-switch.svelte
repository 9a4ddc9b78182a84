<script lang="ts">
  import { call, live } from '../lib/index.ts';
  import { Field, Switch } from '../ui/index.ts';

  const login = live(() => call('desktop.launchAtLogin', {}), ['desktop']);
  const status = $derived(login.data?.state ?? 'unavailable');

  async function set(enabled: boolean): Promise<void> {
    await call('desktop.setLaunchAtLogin', { enabled });
    await login.reload();
  }
</script>

<!-- The system's own settings can change it while another window has the focus. -->
<svelte:window onfocus={login.reload} />

<Field
  inline
  label="Launch at login"
  hint={login.data?.note ?? 'Starts in the tray, so your servers are ready before your clients.'}
  error={login.error && `${login.error.message} ${login.error.remedy}`}
>
  {#snippet children(control)}
    <Switch {...control} checked={status === 'on'} disabled={status === 'unavailable'} onchange={set} />
  {/snippet}
</Field>
