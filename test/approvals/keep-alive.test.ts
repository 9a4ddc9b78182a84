import { expect, onTestFinished, test, vi } from 'vitest';
import { keepAlive } from '../../src-main/approvals/sources/mcp-caller.ts';

test('a wait of an hour reports rising progress under the client’s token, and stops with the answer', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const sent: any[] = [];
  const answer = Promise.withResolvers();
  const exchange: any = { notify: (method, params) => sent.push({ method, ...params }) };
  const result = keepAlive(answer.promise, { _meta: { progressToken: 0 } }, exchange);

  vi.advanceTimersByTime(3_600_000);
  expect(sent).toHaveLength(360);
  expect(sent.at(-1)).toMatchObject({ method: 'notifications/progress', progressToken: 0 });
  expect(sent.every(({ progress }, index) => progress > (sent[index - 1]?.progress ?? 0))).toBe(true);
  answer.resolve('allowed');
  expect(await result).toBe('allowed');
  expect(vi.getTimerCount()).toBe(0);
});
