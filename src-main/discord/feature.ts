import type { Host, Lifecycle } from '../common/host.ts';
import type { RunTokens } from '../common/ports.ts';
import type { Handlers } from '../contract/operation.ts';
import type { discordOperations } from '../contract/discord.ts';

export interface DiscordFeature extends Lifecycle {
  handlers: Handlers<typeof discordOperations>;
}

export function createDiscord(host: Host, runTokens: RunTokens): DiscordFeature {
  return { handlers: {} };
}
