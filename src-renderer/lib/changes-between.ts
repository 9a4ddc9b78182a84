import type { JsonChange } from '../../src-main/contract/config.ts';

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The smallest changes that turn `before` into `after`. A list that changes length is replaced whole. */
export function changesBetween(path: JsonChange['path'], before: unknown, after: unknown): JsonChange[] {
  if (isRecord(before) && isRecord(after)) {
    const keys = Object.keys({ ...before, ...after });
    return keys.flatMap((key) => changesBetween([...path, key], before[key], after[key]));
  }
  if (Array.isArray(before) && Array.isArray(after) && before.length === after.length)
    return before.flatMap((item, index) => changesBetween([...path, index], item, after[index]));
  return before === after ? [] : [{ path, value: after }];
}
