import { text } from 'node:stream/consumers';
import { isObject } from '../common/mcp.ts';
import { explain } from '../contract/errors.ts';

/** Answers one of Claude Code's hooks. Any failure prints no answer, which leaves Claude Code to decide. */
export async function runHook(event: string): Promise<void> {
  try {
    const [{ answerHook }, input] = await Promise.all([
      event === 'SessionStart' ? import('./hooks/session-start.ts') : import('./hooks/approval.ts'),
      text(process.stdin),
    ]);
    const payload: unknown = JSON.parse(input);
    const answer = isObject(payload) ? await answerHook(event, payload) : undefined;
    if (answer) process.stdout.write(`${JSON.stringify(answer)}\n`);
  } catch (error) {
    const cause = error instanceof SyntaxError ? 'Its input must be Claude Code’s JSON.' : explain(error);
    process.stderr.write(`The Gatehouse ${event} hook gave no answer. ${cause}\n`);
  }
}
