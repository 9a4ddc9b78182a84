import type { Field } from '../../src-main/contract/quarantine.ts';

export interface FieldRow {
  label: string;
  /** The row's own text, or its description. */
  texts: Field[];
  /** Its other keywords, such as `type`, each under its last step alone. */
  details: Field[];
}

const SCHEMA_KEYWORD = /^((?:inputSchema|outputSchema|annotations|arguments)\b.*?)\.([\w$/-]+)$/s;

/** Gives each parameter one row, where its keywords would take a row each. Every field stays. */
export function rowsOf(fields: Field[]): FieldRow[] {
  const parts = fields.map(({ path, spans }) => {
    const [, parent = path, keyword = 'description'] = SCHEMA_KEYWORD.exec(path) ?? [];
    return { parent, path: keyword, spans };
  });
  return [...Map.groupBy(parts, ({ parent }) => parent)].map(([parent, members]) => ({
    label: parent.replace(/^(input|output)Schema/, '$1').replaceAll('.properties.', '.'),
    texts: members.filter(({ path }) => path === 'description'),
    details: members.filter(({ path }) => path !== 'description'),
  }));
}
