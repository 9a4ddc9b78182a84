// Gatehouse with real discord.js and real Claude Code, between the stand-ins for Discord and Anthropic.
import { existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { CLAUDE, claudeEnv } from './claude-code.ts';
import { startFakeDiscord } from './fake-discord.ts';
import type { Home } from './home.ts';
import { connectHttp } from './mcp-client.ts';
import { startMockAnthropic } from './mock-anthropic.ts';
import { until } from './processes.ts';

export type DiscordRig = Awaited<ReturnType<typeof startDiscordRig>>;

export async function startDiscordRig(home: Home, standIn: Parameters<typeof startFakeDiscord>[0] = {}) {
  const [discord, model] = await Promise.all([startFakeDiscord(standIn), startMockAnthropic()]);
  home.defer(discord.close);
  home.defer(model.close);
  const base = path.join(home.root, 'code');
  mkdirSync(base);
  const settings = {
    api_url: discord.api,
    channel_id: discord.channelId,
    allowed_user_ids: [discord.human.id],
  };
  home.writeConfig({ claude_path: CLAUDE, discord: settings });

  async function serve(env: Record<string, string> = {}) {
    const app = await home.serve({
      ...claudeEnv(model),
      DISCORD_TOKEN: discord.token,
      ...env,
    });
    const status = () => app.api('discord.status');
    let client: ReturnType<typeof connectHttp> | undefined;
    return {
      ...app,
      status,
      reaches: (state: string) =>
        until(async () => {
          const now = await status();
          return now.state === state && now;
        }, `Discord to be ${state}`),
      set: (path: string[], value: unknown) => app.api('config.set', { changes: [{ path, value }] }),
      /** Asks as a headless run from elsewhere does, and resolves to the decision. */
      async ask(tool_name: string, input: unknown) {
        const { callText } = await (client ??= connectHttp(home, app, '/mcp/approvals'));
        return JSON.parse(await callText('approve', { tool_name, input, tool_use_id: crypto.randomUUID() }));
      },
    };
  }

  /** A folder under the base folder, with a channel of the same name. */
  function addProject(name: string) {
    const folder = path.join(base, name);
    mkdirSync(folder, { recursive: true });
    const channel = discord.addChannel(name);
    const posts = () => discord.posted().filter((message) => message.channel_id === channel);
    const text = () =>
      posts()
        .map(({ content }) => content)
        .join('\n');
    return {
      folder,
      channel,
      posts,
      text,
      say: (content: string, fields = {}) => discord.say(content, { channel, ...fields }),
      has: (file: string) => existsSync(path.join(folder, file)),
      finished: (runs = 1) =>
        until(() => text().split('Done in').length > runs, `${runs} runs in #${name}`, 80_000),
    };
  }

  return { discord, model, base, serve, addProject };
}
