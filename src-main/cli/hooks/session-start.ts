import type { JsonObject } from '../../common/mcp.ts';

export function answerHook(event: string, payload: JsonObject): Promise<JsonObject | undefined> {
  return Promise.resolve(undefined);
}
