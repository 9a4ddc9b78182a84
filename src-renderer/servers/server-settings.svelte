<script lang="ts">
  import type { ServerDetail } from '../../src-main/contract/servers.ts';
  import { editConfig } from '../lib/config-edit.ts';
  import { appState } from '../lib/index.ts';
  import SettingRow from '../settings/setting-row.svelte';
  import { SUPERVISION, type Setting } from '../settings/settings-table.ts';
  import { Card, Field, Switch } from '../ui/index.ts';
  import ConnectionCard from './connection-card.svelte';

  let { server }: { server: ServerDetail } = $props();
  const { config } = appState();

  const base = $derived(['mcpServers', server.name]);
  // Writing a mode while the server is off or held would switch it on.
  const inUse = $derived(server.startup_mode === 'active' || server.startup_mode === 'lazy_loading');

  const SHARING: Setting[] = [
    {
      path: ['share'],
      label: 'Sharing',
      hint: 'Separate it if it depends on the folder or keeps state.',
      kind: 'choice',
      options: [
        { value: 'all', label: 'One for all clients' },
        { value: 'project', label: 'One per project' },
        { value: 'client', label: 'One per client' },
      ],
    },
    {
      path: ['project'],
      label: 'Project',
      hint: 'The one folder it belongs to; empty for all.',
      kind: 'text',
    },
    { path: ['roots'], label: 'Roots', hint: 'Folders given to the server, one a line.', kind: 'lines' },
  ];
</script>

<Card title="Running">
  <Field
    inline
    label="Start on first call"
    hint={inUse
      ? 'Its tools stay listed while it is idle, and it stops again when unused.'
      : 'Can be changed while the server is enabled and approved.'}
  >
    {#snippet children(control)}
      <Switch
        {...control}
        disabled={!inUse}
        checked={server.startup_mode === 'lazy_loading'}
        onchange={(lazy) =>
          editConfig([...base, 'startup_mode'], server.startup_mode, lazy ? 'lazy_loading' : 'active')}
      />
    {/snippet}
  </Field>
  {#each SHARING as setting (setting.label)}
    <SettingRow {setting} {base} values={server.entry} inherited={{ share: 'all' }} />
  {/each}
</Card>

<Card title="Limits" description="An empty field follows Settings.">
  {#each SUPERVISION as setting (setting.label)}
    <SettingRow {setting} {base} values={server.entry} inherited={config.data?.config} />
  {/each}
</Card>

<ConnectionCard {server} />
