// npm run soak -- [--minutes 10] [--seed 1]
import { parseArgs } from 'node:util';
import { soak } from '../support/soak/index.ts';
import { median } from './statistics.ts';

const MOST_GROWTH = 1.15;

const { values } = parseArgs({
  options: { minutes: { type: 'string', default: '10' }, seed: { type: 'string', default: '1' } },
});
const { answered, failed, faults, residentMb, violations } = await soak({
  seed: Number(values.seed),
  seconds: Number(values.minutes) * 60,
});

// The first third of the samples is the last instance warming up.
const third = Math.floor(residentMb.length / 3);
const [middle, end] = [median(residentMb.slice(third, 2 * third)), median(residentMb.slice(2 * third))];
if (end > middle * MOST_GROWTH) violations.push('Memory grew');

console.log(`Seed ${values.seed}: ${answered} calls answered and ${failed} given an error`);
console.table(faults);
console.log(`RSS: ${middle.toFixed(0)} MB, then ${end.toFixed(0)} MB`);
console.log(violations.length === 0 ? 'No violations' : violations.join('\n'));
process.exit(violations.length === 0 ? 0 : 1);
