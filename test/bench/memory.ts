// npm run bench:memory -- [LOCOMO_FOLDER] [--sizes 1000,10000,100000]
import { parseArgs } from 'node:util';
import { measureRecall } from './memory-recall.ts';
import { measureSpeed } from './memory-speed.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { sizes: { type: 'string', default: '1000,10000,100000' } },
});
const [locomoFolder] = positionals;

if (locomoFolder) await measureRecall(locomoFolder);
else console.log('Recall is not measured: pass the folder that holds LoCoMo’s JSON file.\n');
await measureSpeed(values.sizes.split(',').filter(Boolean).map(Number));
