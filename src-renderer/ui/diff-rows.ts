import { parsePatch, structuredPatch, type StructuredPatchHunk } from 'diff';

export interface DiffRow {
  kind: 'same' | 'added' | 'removed' | 'gap';
  /** In the new text, or in the old one for a removed line. */
  line?: number;
  text: string;
}

/** Two texts, or a unified diff that is already made. */
export type DiffSource = { before: string; after: string } | { patch: string };

function rowsOf({ oldStart, newStart, lines }: StructuredPatchHunk): DiffRow[] {
  let [oldLine, newLine] = [oldStart, newStart];
  return lines.flatMap((line): DiffRow[] => {
    const text = line.slice(1);
    if (line.startsWith('\\')) return [];
    if (line.startsWith('-')) return [{ kind: 'removed', line: oldLine++, text }];
    if (line.startsWith('+')) return [{ kind: 'added', line: newLine++, text }];
    oldLine++;
    return [{ kind: 'same', line: newLine++, text }];
  });
}

function hunksOf(source: DiffSource): StructuredPatchHunk[] {
  if ('patch' in source) return parsePatch(source.patch).flatMap(({ hunks }) => hunks);
  const { before, after } = source;
  // Comparing two long, unrelated texts takes minutes; replacing the whole is as true a diff.
  const patch = structuredPatch('', '', before, after, '', '', { context: 3, timeout: 500 });
  if (patch) return patch.hunks;
  const removed = before.split('\n').map((line) => `-${line}`);
  const added = after.split('\n').map((line) => `+${line}`);
  return [
    {
      oldStart: 1,
      oldLines: removed.length,
      newStart: 1,
      newLines: added.length,
      lines: [...removed, ...added],
    },
  ];
}

export function diffRows(source: DiffSource): DiffRow[] {
  return hunksOf(source)
    .flatMap((hunk): DiffRow[] => [{ kind: 'gap', text: '⋯' }, ...rowsOf(hunk)])
    .slice(1);
}
