import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const css = readFileSync(new URL('../../src-renderer/styles/tokens.css', import.meta.url), 'utf8');

function luminance(token: string, theme: number) {
  const colours = css.match(new RegExp(`--${token}: (.*);`))![1].match(/#\w{6}/g)!;
  const [red, green, blue] = (colours[theme] ?? colours[0]).match(/\w\w/g)!.map((hex) => {
    const channel = parseInt(hex, 16) / 255;
    return channel <= 0.04045 ? channel / 12.92 : ((channel + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

const TONES = ['accent', 'ok', 'attention', 'failed'];
const SURFACES = [
  'surface',
  ...['page', 'sunken', 'raised', 'hover', 'selected'].map((kind) => `surface-${kind}`),
];
const pairs = (fronts: string[], backs: string[], least: number) =>
  fronts.flatMap((front) => backs.map((back) => ({ front, back, least })));

const PAIRS = [
  ...pairs(['text', 'text-muted', ...TONES], [...SURFACES, ...TONES.map((tone) => `${tone}-soft`)], 4.5),
  ...pairs(['on-fill'], ['accent-fill', 'danger-fill'], 4.5),
  ...pairs(['border-control', 'accent-fill'], ['surface', 'surface-page'], 3),
];

test.each([
  ['light', 0],
  ['dark', 1],
])('the %s theme meets WCAG AA', (_name, theme) => {
  const failing = PAIRS.filter(({ front, back, least }) => {
    const [a, b] = [luminance(front, theme) + 0.05, luminance(back, theme) + 0.05];
    return !(Math.max(a / b, b / a) >= least);
  });
  expect(failing).toEqual([]);
});
