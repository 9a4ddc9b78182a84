import { z } from 'zod';

export const discordConfigSchema = z.looseObject({});

export const discordOperations = {};

export type DiscordEvent = never;
