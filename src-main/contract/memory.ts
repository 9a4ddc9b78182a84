import { z } from 'zod';

export const memoryConfigSchema = z.looseObject({});

export const memoryOperations = {};

export type MemoryEvent = never;
