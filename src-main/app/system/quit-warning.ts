import type { Call } from '../../contract/index.ts';

const NAMED = 4;

function listOf(names: string[]): string {
  const more = names.length > NAMED ? [`${names.length - NAMED} more`] : [];
  return new Intl.ListFormat('en').format([...names.slice(0, NAMED), ...more]);
}

export async function quitWarning(call: Call): Promise<string | null> {
  // Claude's files being unreadable is no reason to keep the person from quitting.
  const claude = await call('claude.status', {}).catch(() => undefined);
  const adopted = [...new Set(claude?.adoptions.map(({ name }) => name))];
  const { pending } = await call('approval.status', {});
  const sentences = [
    adopted.length > 0 &&
      `Claude reaches ${listOf(adopted)} through Gatehouse. Quitting ends calls in progress, and Claude has ` +
        'to start Gatehouse again before the next one.',
    pending > 0 &&
      `${pending === 1 ? 'A request is' : `${pending} requests are`} still waiting for your answer.`,
  ];
  return sentences.filter(Boolean).join(' ') || null;
}
