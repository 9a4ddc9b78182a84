import { z } from 'zod';
import { parseJsonc, positionOf } from '../common/jsonc.ts';
import { type Config, configSchema } from '../contract/config.ts';
import { GatehouseError } from '../contract/errors.ts';

export const SCHEMA_FILE = 'config.schema.json';

export const NEW_CONFIG = `{
  "$schema": "./${SCHEMA_FILE}",
  "version": 1,
  "mcpServers": {}
}
`;

export function configJsonSchema(): unknown {
  return { ...z.toJSONSchema(configSchema, { io: 'input', target: 'draft-7' }), allowTrailingCommas: true };
}

export function parseConfig(text: string, file: string): Config {
  const parsed = configSchema.safeParse(parseJsonc(text, file) ?? {});
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues
    .slice(0, 3)
    .map(
      ({ path, message }) => `${path.join('.') || 'the top level'} at ${positionOf(text, path)}: ${message}`,
    );
  throw new GatehouseError(
    'bad_file',
    `${file} has a wrong value. ${faults.join('; ')}.`,
    'Correct it there.',
  );
}
