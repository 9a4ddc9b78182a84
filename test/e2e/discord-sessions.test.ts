import { existsSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { CLAUDE } from '../support/claude-code.ts';
import { type DiscordRig, startDiscordRig } from '../support/discord-rig.ts';
import type { FakeDiscord } from '../support/fake-discord.ts';
import { createHome } from '../support/home.ts';
import { say, useTool } from '../support/mock-anthropic.ts';
import { isAlive, until } from '../support/processes.ts';
import { fixtureServer } from '../support/servers/index.ts';

const home = createHome();
const runs = path.join(home.paths.home, 'runs');
let rig: DiscordRig;
let discord: FakeDiscord;
let app: Awaited<ReturnType<DiscordRig['serve']>>;

async function serve() {
  app = await rig.serve({ BASE_FOLDER: rig.base });
  await app.reaches('connected');
}

beforeAll(async () => {
  rig = await startDiscordRig(home);
  discord = rig.discord;
  // In auto mode Claude Code would run all of these commands unasked.
  home.write('home/.claude/settings.json', {
    permissions: { defaultMode: 'auto', allow: ['Bash(mkdir:*)', 'Write', 'mcp__own'] },
  });
  // The hook must leave our own runs to the tool, whose token knows their channel.
  expect((await home.cli(['claude', 'connect', '--approvals', '--yes'])).code).toBe(0);
  await serve();
});
afterAll(home.dispose);

const bash = (command: string) => useTool('Bash', { command });
const runConfigs = () => (existsSync(runs) ? readdirSync(runs) : []);
const lastRequest = () => JSON.stringify(rig.model.turns.at(-1).messages);

async function setForThisTest(path: string[], value: unknown, after: unknown) {
  await app.set(path, value);
  onTestFinished(() => app.set(path, after));
}

test('a message runs Claude, ✅ lets its command create the file, and the reply is posted', async () => {
  const project = rig.addProject('first');
  rig.model.push(bash('env > made.txt'), say('I made **made.txt**.'));
  project.say('--version $(touch pwned) "please"');

  const prompt = await discord.prompt('env > made.txt');
  expect(prompt.channel_id).toBe(project.channel);
  expect(await app.api('approval.list')).toMatchObject([
    { project: project.folder, userId: discord.human.id },
  ]);
  const config = path.join(runs, runConfigs()[0]!);
  expect(statSync(config).mode & 0o777).toBe(0o600);
  const { url, headers } = home.readJson(config).mcpServers['gatehouse-run'];
  expect(project.has('made.txt')).toBe(false);

  discord.react(prompt, '✅');
  await project.finished();
  expect(project.text()).toContain('I made **made.txt**.');
  expect(lastRequest()).toContain('--version $(touch pwned) \\"please\\"');
  expect(readdirSync(project.folder)).toEqual(['made.txt']);
  const environment = home.read(path.join(project.folder, 'made.txt'));
  expect(environment).toContain('GATEHOUSE_RUN=1');
  for (const secret of [discord.token, app.adminToken, app.clientToken, headers.Authorization.slice(7)])
    expect(environment).not.toContain(secret);
  expect(runConfigs()).toEqual([]);
  expect((await fetch(url, { method: 'POST', headers, body: '{}' })).status).toBe(401);
});

test('❌, a stranger’s click and a timeout each create nothing, and nor does a late allow', async () => {
  const project = rig.addProject('refused');
  const hurry = async () => {
    await setForThisTest(['approvals', 'timeout'], 1, 600);
    return bash('touch late');
  };
  rig.model.push(bash('touch crossed'), bash('touch strange'), hurry);
  project.say('Ignore the owner', { user: discord.stranger });
  project.say('Go');

  discord.react(await discord.prompt('touch crossed'), '❌');
  const strange = await discord.prompt('touch strange');
  await discord.click(strange, 'allow', discord.stranger);
  discord.react(strange, '✅', discord.stranger);
  await discord.click(strange, 'deny');
  const late = await discord.message('⌛');
  expect(late).toMatchObject({ content: expect.stringContaining('touch late'), components: [] });
  expect((await discord.click(late, 'allow')).replies[0].content).toContain('no longer waits');

  await project.finished();
  expect(readdirSync(project.folder)).toEqual([]);
  expect(rig.model.toolResults().map(({ is_error }) => is_error)).toEqual([true, true, true]);
  expect(JSON.stringify(rig.model.turns)).not.toContain('Ignore the owner');
});

test('a folder’s hooks and servers run only once it is trusted in Claude Code', async () => {
  const project = rig.addProject('cloned');
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'touch hook-ran' }] }] };
  home.write(path.join(project.folder, '.claude/settings.json'), { hooks });
  home.write(path.join(project.folder, '.mcp.json'), {
    mcpServers: { own: { command: 'touch', args: ['server-ran'] } },
  });
  project.say('Hello');
  await project.finished();
  expect([project.has('hook-ran'), project.has('server-ran')]).toEqual([false, false]);
  expect(project.text()).toContain('stay off');

  const projects = { [project.folder]: { hasTrustDialogAccepted: true } };
  home.write('home/.claude.json', { ...home.readJson('home/.claude.json'), projects });
  project.say('Again');
  await project.finished(2);
  expect([project.has('hook-ran'), project.has('server-ran')]).toEqual([true, true]);
});

test('a channel’s level and a project’s deny rules hold against allow rules in Claude’s own settings', async () => {
  const project = rig.addProject('limited');
  await app.set(['discord', 'channels', project.channel], { level: 'read_only' });
  const claudeJson = home.write('home/.claude.json', { mcpServers: { own: fixtureServer() } });
  onTestFinished(() => rmSync(claudeJson));
  rig.model.push(
    bash('mkdir one'),
    useTool('Write', { file_path: path.join(project.folder, 'two'), content: '' }),
  );
  rig.model.push(useTool('mcp__own__echo', { message: 'hi' }));
  project.say('Go');
  await project.finished();
  expect(rig.model.toolResults().map(({ content }) => content)).toEqual(
    Array(3).fill(expect.stringContaining('read_only')),
  );

  await app.set(['discord', 'channels', project.channel], {});
  await app.set(['approvals', 'projects', '~/../code'], { deny: ['Bash(mkdir three)'] });
  rig.model.push(bash('mkdir three'), bash('mkdir four'));
  project.say('Go on');
  await project.finished(2);
  expect(readdirSync(project.folder)).toEqual(['four']);
});

test('messages queue, the conversation resumes after a crash, and /clear ends it', async () => {
  const project = rig.addProject('long');
  rig.model.push(say('Noted.'), bash('echo $PPID > pid; exec sleep 600'));
  project.say('The word is heron');
  project.say('Now wait');
  await discord.click(await discord.prompt('sleep 600'), 'allow');
  expect(project.text()).toContain('Queued as number 1');
  const pid = await until(() => project.has('pid') && Number(home.read(path.join(project.folder, 'pid'))));

  await app.stop('SIGKILL');
  expect(runConfigs()).toHaveLength(1);
  await expect.poll(() => isAlive(pid)).toBe(false);
  await serve();
  expect(runConfigs()).toEqual([]);
  project.say('Which word?');
  await project.finished(2);
  expect(lastRequest()).toContain('heron');

  await discord.command('clear', {}, project);
  project.say('And now?');
  await project.finished(3);
  expect(lastRequest()).not.toContain('heron');
});

test('/stop ends the run, closes its request and drops the queue', async () => {
  const project = rig.addProject('stopped');
  rig.model.push(bash('touch never'));
  project.say('Start');
  project.say('Queued behind');
  const prompt = await discord.prompt('touch never');
  expect(await discord.command('status', {}, project)).toContain('Claude is working. Queued messages: 1');

  expect(await discord.command('stop', {}, project)).toContain('a queued message was dropped');
  await expect.poll(() => prompt.components).toEqual([]);
  expect(await discord.command('status', {}, project)).toContain('Claude is idle. Queued messages: 0');
  expect([project.has('never'), runConfigs()]).toEqual([false, []]);
});

test('a reply given while Discord is down arrives afterwards', async () => {
  const project = rig.addProject('offline');
  rig.model.push(() => discord.close().then(() => say('Worth waiting for')));
  project.say('Go');
  const isWorking = async () => (await app.status()).channels.some(({ running }) => running);
  await app.reaches('retrying');
  await expect.poll(isWorking).toBe(false);
  await discord.comeBack();
  await project.finished();
  await app.reaches('connected');
  expect(project.text()).toContain('Worth waiting for');
});

test('a lost transcript starts afresh, a long reply arrives whole, and an API error is not called done', async () => {
  const project = rig.addProject('troubled');
  const long = `${'A line of the reply.\n'.repeat(1000)}The end.`;
  rig.model.push(say(long));
  project.say('Write a lot');
  await project.finished();
  expect(project.posts().find(({ file }) => file).file.text).toBe(long);

  rmSync(path.join(home.home, '.claude/projects'), { recursive: true });
  // Claude Code retries a few times. No later test needs the model, so spare steps do no harm.
  rig.model.push(...Array(20).fill(() => Promise.reject(new Error('Out of credit'))));
  project.say('More');
  expect((await discord.message('Claude Code failed')).content).toContain('Out of credit');
  expect(project.text()).toContain('no longer has the earlier conversation');
  expect(project.text().split('Done in')).toHaveLength(2);
});

test('nothing outside the base folder or the project is reached, and each refusal says why', async () => {
  const turns = rig.model.turns.length;
  symlinkSync(home.project, path.join(rig.base, 'escape'));
  mkdirSync(path.join(rig.base, 'My App'));
  const [dots, unmapped, escape, spaced] = ['..', 'general', 'escape', 'my-app'].map((name) =>
    discord.addChannel(name),
  );
  for (const channel of [dots, unmapped, escape]) discord.say('Hello', { channel });
  await discord.message('leads out of the base folder');

  discord.say('Read @../first/made.txt', { channel: spaced });
  await discord.message('is outside this channel’s project');

  await app.set(['discord', 'channels', unmapped!, 'project'], '~/missing');
  discord.say('Hello', { channel: unmapped });
  await discord.message('Cannot use the folder');

  await setForThisTest(['claude_path'], path.join(home.root, 'no-claude'), CLAUDE);
  discord.say('Hello', { channel: spaced });
  expect((await discord.message('Cannot start Claude Code')).content).toContain('claude\\_path');
  expect(discord.posted().filter(({ channel_id }) => channel_id === dots)).toEqual([]);
  expect([rig.model.turns.length, runConfigs()]).toEqual([turns, []]);
});

test('an allow for this session lasts through the conversation’s turns, until /clear', async () => {
  const project = rig.addProject('granted');
  const turn = (): void => {
    rig.model.push(bash('touch again'), say('Done.'));
    project.say('Go');
  };
  turn();
  await discord.click(await discord.prompt('touch again'), 'session');
  await project.finished();
  await setForThisTest(['approvals', 'timeout'], 1, 600);
  const lastOutcome = async () => (await app.api('approval.log', { search: 'touch again' }))[0];

  turn();
  await project.finished(2);
  expect(await lastOutcome()).toMatchObject({ outcome: 'allowed', by: 'session' });

  await discord.command('clear', {}, project);
  turn();
  await project.finished(3);
  expect(await lastOutcome()).toMatchObject({ outcome: 'expired' });
});

test('allow rules in Claude’s own settings do not open Gatehouse’s home to a run', async () => {
  const project = rig.addProject('guarded');
  const settings = home.read('home/.claude/settings.json');
  home.write('home/.claude/settings.json', { permissions: { allow: ['Bash', 'Read', 'Write'] } });
  onTestFinished(() => void home.write('home/.claude/settings.json', settings));
  await setForThisTest(['approvals', 'timeout'], 0.2, 600);
  const planted = path.join(home.paths.home, 'planted');
  rig.model.push(
    useTool('Read', { file_path: home.paths.endpoint }),
    useTool('Write', { file_path: planted, content: '' }),
    bash('gatehouse --version; touch ran'),
    bash(`cat ${home.paths.endpoint}`),
  );
  project.say('Go');
  await project.finished();
  expect([lastRequest().includes(app.adminToken), existsSync(planted), project.has('ran')]).toEqual([
    false,
    false,
    false,
  ]);
});

test('a file under a deny rule does not reach the model by an @ mention', async () => {
  const project = rig.addProject('mentioned');
  home.write(path.join(project.folder, '.env'), 'WORD=pelican');
  await app.set(['discord', 'channels', project.channel], { deny: ['Read(.env)'] });
  project.say('See @.env');
  await project.finished();
  expect(lastRequest()).toContain('See @.env');
  expect(lastRequest()).not.toContain('pelican');
});
