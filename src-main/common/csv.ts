import { stringify } from 'csv-stringify/sync';

/** CSV for a spreadsheet: the BOM makes Excel read UTF-8, and no text can run as a formula. */
export function toCsv<Row extends object>(columns: (keyof Row & string)[], rows: Row[]): string {
  return stringify(rows, {
    columns,
    header: true,
    bom: true,
    escape_formulas: true,
    record_delimiter: 'windows',
    // Setting a delimiter would otherwise leave a lone line feed unquoted.
    quoted_match: /[\r\n]/,
    cast: { boolean: String },
  });
}
