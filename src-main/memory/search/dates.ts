/** Dates as search terms, so that "8 May 2023", "May 8th, 2023" and "2023-05-08" meet. */

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
const MONTH = MONTHS.map((name) => `${name}|${name.slice(0, 3)}`).join('|');
const ORDINAL = '(?:st|nd|rd|th)?';
const GAP = String.raw`[\s,._-]{1,3}`;
const YEAR = String.raw`(?:19|20)\d\d`;
const DATE = new RegExp(
  String.raw`(?<![\p{L}\d])(?:` +
    String.raw`(?<isoYear>${YEAR})[-/](?<isoMonth>0[1-9]|1[0-2])(?:[-/](?<isoDay>[0-3]\d))?(?!\d)|` +
    String.raw`(?:(?<dayFirst>[0-3]?\d)${ORDINAL}${GAP}(?:of )?)?(?<month>${MONTH}|sept)(?!\p{L})` +
    String.raw`(?:${GAP}(?<daySecond>[0-3]?\d)${ORDINAL}(?![\p{L}\d:]))?(?:${GAP}(?:of )?(?<year>${YEAR})(?!\d))?|` +
    String.raw`(?<loneYear>${YEAR})(?![\p{L}\d]))`,
  'giu',
);

/** A part that was not given is 0. */
export interface PartialDate {
  year: number;
  month: number;
  day: number;
}

function toDate(match: RegExpExecArray): PartialDate | undefined {
  const { isoYear, isoMonth, isoDay, dayFirst, month, daySecond, year, loneYear } = match.groups ?? {};
  const named = month && MONTHS.findIndex((name) => name.startsWith(month.toLowerCase())) + 1;
  const date = {
    year: Number(isoYear ?? year ?? loneYear ?? 0),
    month: Number(isoMonth ?? named ?? 0),
    day: Number(isoDay ?? dayFirst ?? daySecond ?? 0),
  };
  // With no number beside it, "may", "march" or "Jan" is as likely a word or a name.
  const isBareMonth = date.year === 0 && date.day === 0;
  const before = match.input.slice(Math.max(0, match.index - 10), match.index);
  return isBareMonth && !/(?:\b(?:in|of|during|since|last|early|late|mid)\W|:)$/i.test(before)
    ? undefined
    : date;
}

export function datesIn(text: string): PartialDate[] {
  return Array.from(text.matchAll(DATE), toDate).filter((date) => date !== undefined);
}

/** A tag that is a month needs no number, and a year may have a tag to itself. */
export function datesInTags(tags: string[]): PartialDate[] {
  const dates = tags.flatMap((tag) => datesIn(`:${tag}`));
  const loneYear = dates.find(({ month }) => month === 0)?.year ?? 0;
  return dates.map((date) => ({ ...date, year: date.year || loneYear }));
}

export const withoutDates = (text: string): string =>
  text.replace(DATE, (date) => (/\d/.test(date) ? ' ' : date));

export const dateTerm = ({ year, month, day }: PartialDate): string => `y${year}m${month}d${day}`;

/** The date, and each vaguer way to name it. */
export function dateTerms({ year, month, day }: PartialDate): string[] {
  return [
    { year, month, day },
    { year, month, day: 0 },
    { year, month: 0, day: 0 },
    { year: 0, month, day },
    { year: 0, month, day: 0 },
  ]
    .filter((date) => date.year > 0 || date.month > 0)
    .map(dateTerm);
}

/** Things are often noted some days after they happen. */
export function daysAfter({ year, month, day }: PartialDate, count: number): PartialDate[] {
  return Array.from({ length: count }, (_, index) => {
    const later = new Date(Date.UTC(year || 2000, month - 1, day + index + 1));
    return { year: year && later.getUTCFullYear(), month: later.getUTCMonth() + 1, day: later.getUTCDate() };
  });
}
