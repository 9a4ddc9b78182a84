import { definitionsIn } from '../read/definition.ts';
import type { JsonFile } from '../read/files.ts';
import { spellSpot } from '../read/json-data.ts';
import { parseEntry } from './entry.ts';
import { invalid, type Judged } from './verdicts.ts';

/** Why Claude Desktop skips an entry, if it does. */
export function desktopFault(raw: unknown): string | undefined {
  const entry = parseEntry(raw);
  if (typeof entry === 'string') return entry;
  return 'url' in entry
    ? 'Claude Desktop takes remote servers only as connectors or through a bridge'
    : undefined;
}

export function judgeDesktop(file: JsonFile): Judged[] {
  return definitionsIn(file, ['mcpServers'], 'desktop').map((definition) => {
    const fault = desktopFault(definition.entry);
    const reason = `Defined by ${spellSpot(definition)}.`;
    const verdict = fault
      ? invalid(definition, fault)
      : { state: 'loaded' as const, reason, decidedBy: definition };
    return { ...verdict, definition, approval: undefined };
  });
}
