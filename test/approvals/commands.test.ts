import { afterAll, expect, test } from 'vitest';
import { createHome } from '../support/home.ts';
import { sandbox } from '../support/sandbox.ts';
import { answerNext, hookSession, QUESTIONS, waiting } from './asking.ts';

const home = createHome();
afterAll(home.dispose);
const app = await home.serve();
const approvals = (...args: string[]) => home.cli(['approvals', ...args]);
const hookInput = JSON.stringify({
  session_id: 's',
  cwd: `${home.project}/src`,
  tool_name: 'Bash',
  tool_input: { command: 'touch x \u001b[2J' },
});

test('the hook command waits, "list" shows the request safely, and "allow" answers it', async () => {
  const hook = home.cli(['hook', 'PermissionRequest'], {
    input: hookInput,
    env: { CLAUDE_PROJECT_DIR: home.project },
  });
  const [{ id }] = await waiting(app);
  expect(await home.cliJson(['approvals', 'list'])).toMatchObject([
    { id, tool: 'Bash', input: { command: 'touch x \u001b[2J' }, project: home.project },
  ]);
  expect((await approvals('list')).stdout).toContain('| touch x \\u{1b}[2J');
  expect(await approvals('allow', id, '--yes')).toMatchObject({
    code: 0,
    stdout: 'Allowed on the command line.\n',
  });
  expect(JSON.parse((await hook).stdout)).toMatchObject({
    hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } },
  });
  expect(await approvals('deny', id)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('closed already'),
  });
});

test('the hook command stands aside in a run from Discord, and when nothing runs', async () => {
  const silence = { code: 0, stdout: '', stderr: '' };
  expect(
    await home.cli(['hook', 'PermissionRequest'], { input: hookInput, env: { GATEHOUSE_RUN: '1' } }),
  ).toEqual(silence);
  expect(await sandbox().cli(['hook', 'PermissionRequest'], { input: hookInput })).toEqual(silence);
});

test('a question is answered by number', async () => {
  const decision = hookSession(home, app).ask('AskUserQuestion', { questions: QUESTIONS });
  const [{ id }] = await waiting(app);
  await approvals('allow', id.toUpperCase(), '--answer', '2');
  expect(Object.values((await decision).updatedInput.answers)).toEqual(['Postgres']);
});

test('an answer meant for a question does not allow a command', async () => {
  const decision = hookSession(home, app).bash('rm -r build');
  const [{ id }] = await waiting(app);
  expect(await approvals('allow', id, '--answer', '2')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('is no question'),
  });
  await answerNext(app, 'deny');
  expect((await decision).behavior).toBe('deny');
});

test('log, stats and export tell the same story, and no cell of the CSV is a formula', async () => {
  const before = await app.api('approval.stats');
  await app.api('approval.addRule', { effect: 'deny', rule: 'WebSearch' });
  const session = hookSession(home, app);
  await session.ask('WebSearch', { query: '100%' });
  await Promise.all([session.bash('=cmd|calc'), answerNext(app, 'deny')]);

  expect(await home.cliJson(['approvals', 'log', '--search', '%'])).toMatchObject([
    { by: 'rule', rule: 'WebSearch' },
  ]);
  expect(await home.cliJson(['approvals', 'stats'])).toMatchObject({
    total: before.total + 2,
    outcomes: { denied: before.outcomes.denied + 2 },
    rules: [{ rule: 'WebSearch', total: 1 }],
    medianWaitMs: expect.any(Number),
  });
  await approvals('export', 'audit.csv');
  expect(home.read('project/audit.csv')).toContain(",'=cmd|calc\r\n");
  expect(await approvals('export', 'audit.csv')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Name a new file'),
  });
});

test('rules are edited with no instance, in a config as Windows saves it, keeping its comments', async () => {
  const offline = sandbox();
  offline.writeConfig(
    '\uFEFF{\r\n  "approvals": {\r\n    "deny": [\r\n      // never\r\n      "WebFetch"\r\n    ]\r\n  }\r\n}\r\n',
  );
  await offline.cliJson(['approvals', 'add-rule', 'deny', 'Bash(rm:*)']);
  await offline.cliJson(['approvals', 'level', 'trusted', '--project', '.']);
  expect(offline.read(offline.paths.config)).toContain('// never');
  expect(await offline.cliJson(['approvals', 'rules'])).toMatchObject([
    { deny: ['WebFetch', 'Bash(rm:*)'] },
    { scope: { project: offline.project }, level: 'trusted' },
  ]);
  expect(await offline.cli(['approvals', 'add-rule', 'allow', 'git status'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Bash(git status:*)'),
  });
  const misspelt = await offline.cli(['approvals', 'add-rule', 'deny', 'Bash', '--project', 'porject']);
  expect(misspelt).toMatchObject({ code: 1, stderr: expect.stringMatching(/no folder .*porject/) });
});
