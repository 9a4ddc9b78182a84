import { table } from '../../../src-main/cli/terminal.ts';
import { median, type Target, verdict } from '../statistics.ts';

export interface Row {
  key: string;
  label: string;
  unit: string;
  /** It is for the second column. */
  target?: Target;
  /** The value itself is judged, and no ratio is shown. */
  absolute?: boolean;
}

const format = (value: number) =>
  value >= 100 || Number.isInteger(value) ? value.toFixed(0) : value.toPrecision(3);

/** Each round holds a result per column. A ratio is to the first column within a round; the median round is shown. */
export function printComparison(
  title: string,
  columns: string[],
  rows: Row[],
  rounds: Record<string, number>[][],
) {
  const cells = rows.map(({ key, label, unit, target, absolute }) => {
    const valueAt = (column: number) => median(rounds.map((round) => round[column][key]));
    const ratioAt = (column: number) => median(rounds.map((round) => round[column][key] / round[0][key]));
    const figures = columns.map((_, column) => {
      const value = `${format(valueAt(column))} ${unit}`.trim();
      return absolute || column === 0 ? value : `${ratioAt(column).toFixed(2)}x (${value})`;
    });
    return [label, ...figures, target ? verdict(absolute ? valueAt(1) : ratioAt(1), target) : ''];
  });
  const judged = rows.some(({ target }) => target);
  console.log(
    `\n${table([title.toUpperCase(), ...columns, judged ? `Target for ${columns[1]}` : ''], cells)}`,
  );
}
