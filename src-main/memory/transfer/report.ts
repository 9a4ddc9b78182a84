import type { z } from 'zod';
import type { ImportReport } from '../../contract/memory-model.ts';

export function newReport(format: ImportReport['format']): ImportReport {
  return { format, memories: 0, links: 0, existing: 0, problems: [] };
}

/** A record that does not fit is reported, and the import goes on without it. */
export function checked<Schema extends z.ZodType>(
  schema: Schema,
  record: unknown,
  where: string,
  report: ImportReport,
): z.output<Schema> | undefined {
  const parsed = schema.safeParse(record);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) =>
    [path.join('.'), message].filter(Boolean).join(': '),
  );
  report.problems.push({ where, problem: `Skipped. ${faults.join('; ')}.` });
  return undefined;
}
