import type { Definition } from '../../common/mcp.ts';
import { KNOWN_TOKEN } from '../../common/secret-values.ts';
import type { ScanResult } from '../../contract/quarantine.ts';
import { type Leaf, leavesOf } from '../fields.ts';
import { type Mark, markMatches } from './marks.ts';

export interface Scanner {
  scan(definition: Definition): ScanResult;
  marksIn(leaf: Leaf, ownName: string): Mark[];
}

export function createScanner(_foreignTools: ReadonlySet<string> = new Set()): Scanner {
  const marksIn = ({ text }: Leaf): Mark[] =>
    markMatches(text, KNOWN_TOKEN, () => ({
      rule: 'credential',
      severity: 'review',
      message: 'Holds a credential.',
    }));
  return {
    marksIn,
    scan(definition) {
      const findings = leavesOf(definition).flatMap((leaf) =>
        marksIn(leaf).map(({ start, end, ...check }) => ({
          ...check,
          path: leaf.path,
          excerpt: leaf.text.slice(start, end),
        })),
      );
      return { name: definition.name, verdict: findings.length > 0 ? 'review' : 'clean', findings };
    },
  };
}
