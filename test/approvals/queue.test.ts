import { afterAll, afterEach, describe, expect, test } from 'vitest';
import { createHome } from '../support/home.ts';
import { answerNext, hookSession, lastDecision, QUESTIONS, waiting } from './asking.ts';

const home = createHome();
afterAll(home.dispose);
const app = await home.serve();
const events = await app.watchEvents();
const session = (fields = {}) => hookSession(home, app, fields);
const closings = (id: string) =>
  events.filter((event) => event.type === 'approval.closed' && event.id === id);

afterEach(async () => {
  expect(await app.api('approval.list')).toEqual([]);
  await app.api('config.set', { changes: [{ path: ['approvals'], value: {} }] });
});

/** Shows that a call asks a person, who denies it. */
async function expectAsked(decision: Promise<any>) {
  const request = await answerNext(app, 'deny');
  expect((await decision).behavior).toBe('deny');
  return request;
}

describe('a request', () => {
  test('shows its project, source, risk and whole command, with hidden characters and secrets dealt with', async () => {
    const command = `echo ${'x'.repeat(5000)} \u202e\u001b[2K ❤️ ${app.adminToken}; touch the-end`;
    const request = await expectAsked(session().ask('Bash', { command, description: 'Say\nhello' }));
    expect(request).toMatchObject({
      tool: 'Bash',
      project: home.project,
      source: 'terminal',
      risk: 'dangerous',
      ruleOffer: null,
    });
    expect(request.presentation.text).toMatch(
      /^echo x{5000} \\u\{202e\}\\u\{1b\}\[2K ❤️ .*; touch the-end\n# description: Say\\nhello$/,
    );
    const everywhere = JSON.stringify([events, await app.api('approval.export', { format: 'json' })]);
    expect(everywhere).toContain('touch the-end');
    expect(everywhere).not.toContain(app.adminToken);
  });

  test('shows an edit as a diff, and a write against the file as it was saved', async () => {
    const file_path = home.write('project/notes é.txt', '\uFEFFone\r\ntwo\r\n');
    const edit = await expectAsked(
      session().ask('Edit', { file_path, old_string: 'a\nb', new_string: 'a\nc', replace_all: true }),
    );
    expect(edit.presentation).toMatchObject({
      kind: 'diff',
      title: 'Edit notes é.txt',
      text: `# Change 1 replaces every occurrence\n--- ${file_path}\n+++ ${file_path}\n@@ -1,2 +1,2 @@\n a\n-b\n+c`,
    });
    const write = await expectAsked(session().ask('Write', { file_path, content: 'one\r\n2\r\n' }));
    expect(write.presentation.title).toBe('Overwrite notes é.txt');
    expect(write.presentation.text).toMatch(/@@\n one\n-two\n\+2$/);
  });

  test('that is malformed is refused with its cause', async () => {
    expect((await session().post('PermissionRequest', { tool_name: 'Bash' })).error.message).toContain(
      'tool_input',
    );
  });

  test('too large to review is left to the terminal', async () => {
    expect(await session().ask('Write', { file_path: '/x', content: 'x'.repeat(5e6) })).toBeUndefined();
    expect(await lastDecision(app)).toMatchObject({
      outcome: 'withdrawn',
      text: expect.stringMatching(/\[cut: /),
    });
  });
});

describe('answers', () => {
  test('two places answer at once: one decision, and one closing for every place', async () => {
    const decision = session().bash('touch race');
    const [{ id }] = await waiting(app);
    const results = await Promise.allSettled([
      app.api('approval.answer', { id, decision: 'allow', remember: 'rule' }),
      app.api('approval.answer', { id, decision: 'deny' }),
      app.api('approval.answer', { id, decision: 'allow' }),
    ]);
    const won = results.filter((result) => result.status === 'fulfilled');
    expect(won).toHaveLength(1);
    expect(results.filter((result: any) => result.reason?.code === 'conflict')).toHaveLength(2);
    expect((await decision).behavior).toBe(won[0].value.outcome === 'allowed' ? 'allow' : 'deny');
    await expect.poll(() => closings(id)).toHaveLength(1);
    expect(await app.api('approval.log', { id })).toHaveLength(1);
  });

  test('a denial carries its message', async () => {
    const decision = session().bash('touch x');
    await answerNext(app, 'deny', { message: 'Use make instead' });
    expect(await decision).toEqual({ behavior: 'deny', message: 'Use make instead' });
    expect(await lastDecision(app)).toMatchObject({
      outcome: 'denied',
      by: 'person',
      where: 'api',
      who: expect.any(String),
    });
  });

  test('a question needs answers that fit it', async () => {
    const decision = session().ask('AskUserQuestion', { questions: QUESTIONS });
    for (const answers of [undefined, [[2]], [[0, 1]]])
      await expect(answerNext(app, 'allow', { answers })).rejects.toMatchObject({ code: 'invalid_input' });
    await answerNext(app, 'allow', { answers: [[1]] });
    expect((await decision).updatedInput).toEqual({
      questions: QUESTIONS,
      answers: { [QUESTIONS[0].question]: 'Postgres' },
    });
  });

  test('a dangerous tool asks again after "once", and not after "session" until the session ends', async () => {
    const mine = session();
    for (const remember of ['once', 'session'])
      await Promise.all([mine.bash('touch x'), answerNext(app, 'allow', { remember })]);
    expect((await mine.bash('touch x')).behavior).toBe('allow');
    expect((await lastDecision(app)).by).toBe('session');
    await expectAsked(mine.bash('touch y'));
    await expectAsked(session().bash('touch x'));
    await mine.post('SessionEnd');
    await expectAsked(mine.bash('touch x'));
  });

  test('a safe tool is remembered for its session, and its folder or domain', async () => {
    const mine = session();
    const read = (file: string, from = mine) => from.ask('Read', { file_path: `${home.root}/${file}` });
    await Promise.all([read('docs/a'), answerNext(app, 'allow')]);
    await Promise.all([mine.ask('WebFetch', { url: 'https://a.test/1' }), answerNext(app, 'allow')]);
    expect((await read('docs/b')).behavior).toBe('allow');
    expect((await mine.ask('WebFetch', { url: 'https://a.test/2' })).behavior).toBe('allow');
    await expectAsked(read('docs/private/key'));
    await expectAsked(read('docs/../other'));
    await expectAsked(read('docs/b', session()));
    await expectAsked(mine.ask('WebFetch', { url: 'https://b.test' }));
    await app.api('approval.addRule', { effect: 'ask', rule: 'Read' });
    await expectAsked(read('docs/b'));
  });

  test('a saved rule is narrow, holds for its project only, and settles the like that waits', async () => {
    const both = [session().bash('rm *.tmp'), session().bash('rm *.tmp')];
    const [{ id }] = await waiting(app, 2);
    await app.api('approval.answer', { id, decision: 'allow', remember: 'rule' });
    expect((await Promise.all(both)).map(({ behavior }) => behavior)).toEqual(['allow', 'allow']);
    expect(home.readJson(home.paths.config).approvals.projects).toEqual({
      [home.project]: { allow: ['Bash(rm \\*.tmp)'] },
    });
    await expectAsked(session().bash('rm -rf src x.tmp'));
    await expectAsked(session({ cwd: `${home.root}/elsewhere` }).bash('rm *.tmp'));
  });

  test('a rule that cannot be saved leaves the request open', async () => {
    const good = home.read(home.paths.config);
    const decision = session().bash('touch x');
    home.writeConfig('{ broken');
    await expect(answerNext(app, 'allow', { remember: 'rule' })).rejects.toMatchObject({ code: 'bad_file' });
    home.writeConfig(good);
    await expectAsked(decision);
  });

  test('what touches Gatehouse can only be allowed once', async () => {
    const decision = session().bash('gatehouse approvals override off');
    for (const remember of ['session', 'rule'])
      await expect(answerNext(app, 'allow', { remember })).rejects.toMatchObject({ code: 'invalid_input' });
    await expectAsked(decision);
  });
});

describe('a request closes by itself', () => {
  test('when its caller goes away', async () => {
    const leaving = new AbortController();
    const decision = session()
      .bash('touch x', leaving.signal)
      .catch(() => 'left');
    const [{ id }] = await waiting(app);
    leaving.abort();
    await decision;
    await expect.poll(() => closings(id)).toMatchObject([{ outcome: 'withdrawn', by: 'caller' }]);
  });

  test('when its own session has run the tool, or ends', async () => {
    const mine = session();
    const [ran, other] = [mine.bash('touch ran'), mine.bash('touch other')];
    await waiting(app, 2);
    const used = { tool_name: 'Bash', tool_input: { command: 'touch ran' } };
    await session().post('PostToolUse', used);
    expect(await app.api('approval.list')).toHaveLength(2);
    await mine.post('PostToolUseFailure', used);
    expect(await ran).toBeUndefined();
    expect(await lastDecision(app)).toMatchObject({
      text: 'touch ran',
      outcome: 'allowed',
      where: 'terminal',
    });
    await mine.post('SessionEnd');
    expect(await other).toBeUndefined();
  });

  test('when a deny rule is added', async () => {
    const decision = session().bash('touch x');
    await waiting(app);
    await app.api('approval.addRule', { effect: 'deny', rule: 'Bash(touch:*)' });
    expect((await decision).message).toContain('Bash(touch:*)');
  });

  test('when time runs out: the terminal keeps its dialog, a headless run is denied, and a late allow runs nothing', async () => {
    await app.api('config.set', { changes: [{ path: ['approvals', 'timeout'], value: 0.1 }] });
    expect(await session().bash('touch late')).toBeUndefined();
    expect((await session({ entrypoint: 'sdk-cli' }).bash('touch late')).behavior).toBe('deny');
    const { id, outcome } = await lastDecision(app);
    expect(outcome).toBe('expired');
    await expect(app.api('approval.answer', { id, decision: 'allow' })).rejects.toMatchObject({
      code: 'conflict',
      message: expect.stringContaining('Expired'),
    });
  });
});

describe('the override', () => {
  test('denies what waits and what comes, until it is switched off', async () => {
    const early = session().bash('touch x');
    await waiting(app);
    await app.api('approval.override', { mode: 'deny' });
    expect([(await early).behavior, (await session().bash('ls')).behavior]).toEqual(['deny', 'deny']);
    await app.api('approval.override', { mode: 'off' });
    await expectAsked(session().bash('ls'));
  });

  test('allows only for a while, is audited and notified, and ends by itself', async () => {
    await expect(app.api('approval.override', { mode: 'allow' })).rejects.toMatchObject({
      code: 'invalid_input',
    });
    await app.api('approval.override', { mode: 'allow', minutes: 10 });
    expect(await lastDecision(app)).toMatchObject({
      source: 'settings',
      text: 'Allow everything for 10 min',
    });
    expect((await session().bash('touch x')).behavior).toBe('allow');
    await app.api('approval.override', { mode: 'allow', minutes: 0.005 });
    const latest = (type: string) => events.findLast((event) => event.type === type);
    await expect.poll(() => latest('app.notice').body).toContain('Allow everything for 0.005 min');
    await expect.poll(() => latest('approval.override').override.mode).toBe('off');
    await expectAsked(session().bash('touch x'));
  });
});
