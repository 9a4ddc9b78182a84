import type { Command } from 'commander';
import type { Check } from '../../contract/desktop.ts';
import { call } from '../call.ts';
import { listing, type ListingOptions, report } from '../terminal.ts';

const WORDS: Record<Check['level'], string> = {
  ok: 'ok',
  off: 'off',
  attention: 'warning',
  failed: 'FAILED',
};
const MARGIN = 9;

function describe({ name, level, detail, fix }: Check): string {
  const text = [
    `${name}: ${detail}`,
    ...(fix ? [`${level === 'off' ? 'To use it' : 'Fix'}: ${fix}`] : []),
  ].join('\n');
  return WORDS[level].padEnd(MARGIN) + text.replaceAll('\n', `\n${' '.repeat(MARGIN)}`);
}

export function addDoctorCommand(program: Command): void {
  listing(program, 'doctor', 'Check the setup and name each fix').action(async (options: ListingOptions) => {
    const checks = await call('desktop.doctor', {});
    report(options, checks, () => checks.map(describe).join('\n'));
    if (checks.some(({ level }) => level === 'failed')) process.exitCode = 1;
  });
}
