import { expect, test } from 'vitest';
import { soak } from '../support/soak/index.ts';

test('a short soak run breaks no promise', { timeout: 240_000 }, async () => {
  const { violations, answered, faults } = await soak({ seed: 1, seconds: 20 });
  expect(violations).toEqual([]);
  expect(Object.keys(faults)).toHaveLength(6);
  expect(answered).toBeGreaterThan(100);
});
