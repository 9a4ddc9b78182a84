import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { refuseOutsideMentions } from '../../src-main/discord/projects.ts';
import { runClaude } from '../support/claude-code.ts';
import { sandbox } from '../support/sandbox.ts';

/** FILE lies above the project and in the home folder, and LINK leads to it from inside. */
const SPELLINGS =
  String.raw`@../FILE @ROOT/FILE @~/FILE @LINK @LINK, @LINKé @LINK#L1-2 @LINK#top @LINK:1 @LINK:1-2
  @"LINK" @"LINK#L1" @a#b/../LINK#L1 @./x#/../../FILE 。@../FILE (@../FILE) a@../FILE @@../FILE @'../FILE' @"../FILE
  @<../FILE> @file://ROOT/FILE @$HOME/FILE @..\FILE @%2e%2e/FILE`
    .split(/\s+/)
    .concat('@"x y/../../FILE"', '@" ../FILE"', String.raw`@x\ y/../../FILE`);

test('every spelling with which Claude Code reads an outside file unasked is refused', async () => {
  const home = sandbox();
  const prompts = SPELLINGS.map((spelling, index) => {
    const [file, link] = [`secret${index}.txt`, `link${index}`];
    home.write(`home/${file}`, `<outside ${index}>`);
    symlinkSync(home.write(file, `<outside ${index}>`), path.join(home.project, link));
    return spelling.replace('FILE', file).replace('LINK', link).replace('ROOT', home.root);
  });
  const sent = JSON.stringify((await runClaude(home, { prompt: `See ${prompts.join('\n')}` })).turns);
  const leaking = prompts.filter((_, index) => sent.includes(`<outside ${index}>`));
  expect(leaking).toContain('@../secret0.txt');
  for (const prompt of leaking)
    expect(() => refuseOutsideMentions(prompt, home.project), prompt).toThrow('outside');
});

test('other uses of @ pass', () => {
  const { project } = sandbox();
  const prompts = [
    '@src/a.ts#L3',
    `@${project}/src`,
    'me@example.com',
    'npm i @types/node',
    '<@123> hi',
    '@..notes',
    'a @ b',
  ];
  for (const prompt of prompts) expect(() => refuseOutsideMentions(prompt, project), prompt).not.toThrow();
});
