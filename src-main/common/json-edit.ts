import { applyEdits, modify } from 'jsonc-parser';
import type { JsonChange } from '../contract/config.ts';

/** Applies changes to JSON text, keeping its comments and layout. */
export function editJson(text: string, changes: readonly JsonChange[]): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.startsWith('\t'), tabSize: indent.length };
  return changes.reduce(
    (edited, { path, value }) => applyEdits(edited, modify(edited, path, value, { formattingOptions })),
    text,
  );
}
