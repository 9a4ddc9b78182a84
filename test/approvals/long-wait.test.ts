import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { CLAUDE, claudeEnv } from '../support/claude-code.ts';
import { startMockAnthropic, useTool } from '../support/mock-anthropic.ts';
import { run } from '../support/processes.ts';
import { sandbox } from '../support/sandbox.ts';
import { answerNext, waiting } from './asking.ts';
import { connectApprovals, promptToolFlags } from './connected-claude.ts';

/** On demand, as it takes as long as it says: LONG_WAIT_SECONDS=660. */
const longWaitMs = Number(process.env.LONG_WAIT_SECONDS ?? 0) * 1000;

test.runIf(longWaitMs)(
  'an answer after a long wait works, through the tool and through the hook',
  { timeout: longWaitMs + 120_000 },
  async () => {
    const ways = ['tool', 'hook'].map(async (way) => {
      const patient = sandbox({ MCP_APPROVAL_TIMEOUT: '86400' });
      const instance = await patient.serve();
      if (way === 'hook') await connectApprovals(patient);
      const flags = way === 'tool' ? promptToolFlags(instance) : [];
      const api = await startMockAnthropic([useTool('Bash', { command: 'touch waited' })]);
      patient.defer(api.close);
      const env = { ...patient.env, ...claudeEnv(api) };
      const running = run(CLAUDE, ['-p', ...flags], {
        cwd: patient.project,
        env,
        input: 'Go',
        timeout: longWaitMs + 100_000,
      });
      await waiting(instance);
      await sleep(longWaitMs);
      await answerNext(instance, 'allow');
      await running;
      return existsSync(`${patient.project}/waited`);
    });
    expect(await Promise.all(ways)).toEqual([true, true]);
  },
);
