<script lang="ts">
  import type { Config } from '../../src-main/contract/config.ts';
  import type { DiscordStatus } from '../../src-main/contract/discord.ts';
  import { call } from '../lib/index.ts';
  import { Button, CopyButton, Dialog, Select } from '../ui/index.ts';
  import AllowedUsers from './allowed-users.svelte';
  import { saveSetting } from './save-setting.ts';
  import SetupStep from './setup-step.svelte';
  import TokenForm from './token-form.svelte';

  let { status, settings }: { status: DiscordStatus; settings: Config['discord'] } = $props();
  let forgetting = $state(false);

  const bot = $derived(status.state === 'failed' ? null : status.bot);
  const servers = $derived([...new Set(status.channels.map(({ server }) => server))]);
  const invited = $derived(bot !== null && servers.length > 0);
  const chosen = $derived(status.channels.find(({ id }) => id === settings.channel_id));
  const channels = $derived([
    { value: '', label: 'Choose a channel' },
    ...status.channels.map(({ id, name, server }) => ({ value: id, label: `#${name} · ${server}` })),
  ]);
</script>

<ol class="steps">
  <SetupStep number={1} title="Create a bot" done={bot !== null}>
    {#if status.overriddenBy.includes('DISCORD_TOKEN')}
      <div class="row">
        <p class="muted grow">The token comes from <code>DISCORD_TOKEN</code>.</p>
        {#if status.state === 'off'}
          <Button variant="primary" onclick={() => saveSetting(['enabled'], true)}>Connect</Button>
        {/if}
      </div>
    {:else if bot}
      <div class="row">
        <p class="muted grow">Signed in as <strong>{bot.name}</strong>.</p>
        <Button small onclick={() => (forgetting = true)}>Forget the token…</Button>
      </div>
    {:else}
      <TokenForm />
    {/if}
  </SetupStep>
  <SetupStep number={2} title="Invite it to your server" done={invited} locked={!bot}>
    <div class="row wrap">
      <p class="muted">
        {invited
          ? `It is in ${servers.join(', ')}.`
          : 'Choose a private server: its members will see your commands and diffs.'}
      </p>
      <a href={bot?.inviteUrl} target="_blank" rel="noreferrer">Open the invite link</a>
      <CopyButton text={bot?.inviteUrl ?? ''} label="Copy the invite link" />
    </div>
  </SetupStep>
  <SetupStep
    number={3}
    title="Choose where requests go"
    done={invited && chosen !== undefined}
    locked={!invited}
  >
    <div class="row wrap">
      <Select
        label="Channel for requests"
        value={chosen?.id ?? ''}
        options={channels}
        onchange={(id) => saveSetting(['channel_id'], id || undefined)}
      />
    </div>
    <p class="muted">The bot never pings, so set that channel’s notifications to All Messages.</p>
  </SetupStep>
  <SetupStep
    number={4}
    title="Test it, and say who may answer"
    done={invited && status.allowedUserIds.length > 0}
    locked={!invited || (!chosen && status.allowedUserIds.length === 0)}
  >
    <AllowedUsers {status} />
  </SetupStep>
</ol>

{#if forgetting}
  <Dialog
    title="Forget the bot token?"
    confirm="Forget"
    danger
    onconfirm={() => call('discord.forget', {})}
    onclose={() => (forgetting = false)}
  >
    <p>Discord is switched off and its running sessions end. Your channels and users are kept.</p>
  </Dialog>
{/if}
