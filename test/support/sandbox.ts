import { onTestFinished } from 'vitest';
import { createHome } from './home.ts';

/** A temporary home that ends with the test. To share one across a file, use `createHome` and `afterAll`. */
export function sandbox(env?: Record<string, string>) {
  const home = createHome(env);
  onTestFinished(home.dispose);
  return home;
}
