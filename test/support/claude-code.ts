import { createRequire } from 'node:module';
import path from 'node:path';
import type { Home } from './home.ts';
import { type MockAnthropic, startMockAnthropic, type Step } from './mock-anthropic.ts';
import { run } from './processes.ts';

/** The copy from npm, by its path: never a `claude` found on PATH. */
export const CLAUDE = path.join(
  path.dirname(
    createRequire(import.meta.url).resolve(
      `@anthropic-ai/claude-code-${process.platform}-${process.arch}/package.json`,
    ),
  ),
  process.platform === 'win32' ? 'claude.exe' : 'claude',
);

export function claudeEnv(api: MockAnthropic) {
  return {
    ANTHROPIC_API_KEY: 'dummy',
    ANTHROPIC_BASE_URL: api.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    ENABLE_TOOL_SEARCH: 'false',
    // On a busy machine it would otherwise begin before its servers have connected.
    CLAUDE_CODE_MCP_STARTUP_WAIT_MS: '60000',
  };
}

interface RunOptions {
  script?: Step[];
  args?: string[];
  prompt?: string;
  cwd?: string;
  env?: Record<string, string>;
}

/** One `claude -p` run against a scripted model. */
export async function runClaude(home: Home, { script, args = [], prompt = 'Go', cwd, env }: RunOptions = {}) {
  const api = await startMockAnthropic(script);
  try {
    const outcome = await run(CLAUDE, ['-p', '--output-format', 'stream-json', '--verbose', ...args], {
      cwd: cwd ?? home.project,
      env: { ...home.env, ...claudeEnv(api), ...env },
      input: prompt,
    });
    const events = outcome.stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    return {
      ...outcome,
      init: events.find((event) => event.subtype === 'init'),
      result: events.find((event) => event.type === 'result'),
      turns: api.turns,
      toolResults: api.toolResults(),
    };
  } finally {
    api.close();
  }
}
