import type { Database } from 'better-sqlite3';
import {
  type ActivityChart,
  type CallFilter,
  type CallTotals,
  ERROR_OUTCOMES,
  type Series,
} from '../../contract/activity.ts';
import { GatehouseError } from '../../contract/errors.ts';
import { conditionFor } from './call-log.ts';
import { DAY_MS } from './call-store.ts';

interface Cell {
  bucket: number;
  server: string;
  calls: number;
  errors: number;
  totalMs: number;
  maxMs: number;
}

const IS_ERROR = `outcome IN (${ERROR_OUTCOMES.map((outcome) => `'${outcome}'`).join(', ')})`;

function totalsOf(cells: Cell[]): CallTotals {
  const sum = (key: 'calls' | 'errors' | 'totalMs'): number =>
    cells.reduce((total, cell) => total + cell[key], 0);
  const calls = sum('calls');
  if (calls === 0) return { calls, errors: 0, meanMs: null, maxMs: null };
  return {
    calls,
    errors: sum('errors'),
    meanMs: Number((sum('totalMs') / calls).toFixed(2)),
    maxMs: cells.reduce((most, cell) => Math.max(most, cell.maxMs), 0),
  };
}

function seriesOf(cells: Cell[], buckets: number): Series {
  const byBucket = Map.groupBy(cells, (cell) => cell.bucket);
  const points = Array.from({ length: buckets }, (_, bucket) => totalsOf(byBucket.get(bucket) ?? []));
  return { ...totalsOf(cells), points };
}

export function chartOf(db: Database, filter: CallFilter, buckets: number): ActivityChart {
  const end = filter.until ? Date.parse(filter.until) : Date.now() + 1;
  const start = filter.since ? Date.parse(filter.since) : end - DAY_MS;
  if (start >= end)
    throw new GatehouseError(
      'invalid_input',
      'The period is empty.',
      'Put "since" before "until" and before now.',
    );

  const bucketMs = Math.ceil((end - start) / buckets);
  const since = new Date(start).toISOString();
  const { where, values } = conditionFor({ ...filter, since, until: new Date(end).toISOString() });
  const cells = db
    .prepare<unknown[], Cell>(
      `SELECT CAST((at - ?) / ? AS INTEGER) AS bucket, server, count(*) AS calls, sum(${IS_ERROR}) AS errors,
         sum(duration_ms) AS totalMs, round(max(duration_ms), 2) AS maxMs
       FROM calls WHERE ${where} GROUP BY bucket, server`,
    )
    .all(start, bucketMs, values);
  const servers = Array.from(
    Map.groupBy(cells, (cell) => cell.server),
    ([server, own]) => ({ server, ...seriesOf(own, buckets) }),
  );
  return {
    since,
    bucketMs,
    all: seriesOf(cells, buckets),
    servers: servers.sort((a, b) => b.calls - a.calls),
  };
}
