export type Target = { atMost: number } | { atLeast: number };

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

export const mean = (values: number[]) => sum(values) / values.length;

export const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(share * values.length) - 1)];

export const median = (values: number[]) => quantile(values, 0.5);

export function verdict(value: number, target: Target) {
  const [wording, bound, met] =
    'atMost' in target
      ? (['at most', target.atMost, value <= target.atMost] as const)
      : (['at least', target.atLeast, value >= target.atLeast] as const);
  return `${wording} ${bound}: ${met ? 'met' : `MISSED by ${Math.ceil(100 * Math.abs(value / bound - 1))}%`}`;
}
