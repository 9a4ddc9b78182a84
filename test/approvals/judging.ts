import { judge } from '../../src-main/approvals/policy/judge.ts';
import { OwnGround } from '../../src-main/approvals/policy/own-ground.ts';
import { Rulebook } from '../../src-main/approvals/policy/rulebook.ts';
import { loadShellParser } from '../../src-main/approvals/policy/shell-script.ts';
import { examine } from '../../src-main/approvals/policy/subject.ts';
import { namesOfTool } from '../../src-main/approvals/policy/tool-names.ts';
import { configSchema } from '../../src-main/contract/config.ts';
import type { Home } from '../support/home.ts';

export const parse = await loadShellParser();

export function subjectOf(home: Home, tool: string, input, context = {}) {
  return examine(
    { tool, names: namesOfTool(tool), input, project: home.project, ...context },
    home.home,
    parse,
  );
}

/** The policy alone, with no queue around it. */
export function policy(home: Home, approvals, { override = 'off', discord = {}, ...context }: any = {}) {
  const grounds = {
    rulebook: new Rulebook(configSchema.parse({ approvals, discord }), home.home),
    ownGround: new OwnGround(home.paths),
    userHome: home.home,
    proxied: false,
    override,
  };
  const verdict = (tool: string, input = {}) => judge(subjectOf(home, tool, input, context), grounds);
  return {
    verdict,
    tool: (tool: string, input = {}) => verdict(tool, input).effect,
    bash: (command: string) => verdict('Bash', { command }).effect,
    file: (tool: string, file_path: string) => verdict(tool, { file_path }).effect,
  };
}
