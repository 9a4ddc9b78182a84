// Resolving and toggling in a 10 MB ~/.claude.json with 1,000 projects, against reading and parsing it.
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { table } from '../../src-main/cli/terminal.ts';
import { editorIn, GLOBAL, installPlugins, MCP, stub, USER } from '../support/claude-files.ts';
import { createHome } from '../support/home.ts';
import { median, verdict } from './statistics.ts';

// Otherwise each task pays for the garbage of the one before, which flatters the ratios.
setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

const PROJECTS = 1000;
const ROUNDS = 15;
const WARM_UP = 2;

const servers = (prefix: string, count: number) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`${prefix}${index}`, stub(`${prefix}${index}`)]),
  );

/** Most of a large file is prompt history, with the escapes and wide characters that real prompts have. */
const projectData = (seed: number) => ({
  hasTrustDialogAccepted: true,
  mcpServers: servers('local', 3),
  lastCost: seed / 7,
  history: Array.from({ length: 45 }, (_, index) => ({
    display: `Prompt ${seed}.${index}: fix the "parser" in src/{a,b}.ts — it drops\nthe last line. ${'And add a test. '.repeat(4)}`,
    pastedContents: {},
  })),
});

const home = createHome();
try {
  const keys = Array.from({ length: PROJECTS }, (_, index) =>
    index === PROJECTS - 1 ? home.project : `/code/project-${index}`,
  );
  const projects = Object.fromEntries(keys.map((key, index) => [key, projectData(index)]));
  const file = home.write(GLOBAL, { mcpServers: servers('user', 15), projects });
  const plugins = Object.fromEntries(
    [1, 2, 3, 4, 5].map((index) => [`p${index}`, { '.mcp.json': servers(`p${index}s`, 2) }]),
  );
  home.write(USER, { enabledPlugins: installPlugins(home, plugins) });
  home.write(MCP, { mcpServers: servers('project', 5) });
  const editor = editorIn(home);

  const toggle = (round: number) => ({ action: round % 2 ? 'enable' : 'disable', name: 'user0' });
  const tasks: [name: string, target: number | undefined, run: (round: number) => unknown][] = [
    ['read and parse', undefined, () => JSON.parse(readFileSync(file).toString())],
    ['resolve one project', 3, () => editor.list()],
    ['preview a toggle', undefined, (round) => editor.preview(toggle(round))],
    ['toggle', 10, (round) => editor.apply(toggle(round))],
  ];
  const times = tasks.map((): number[] => []);
  for (let round = 0; round < WARM_UP + ROUNDS; round++) {
    for (const [index, [, , run]] of tasks.entries()) {
      collectGarbage();
      const start = performance.now();
      await run(round);
      if (round >= WARM_UP) times[index].push(performance.now() - start);
    }
  }

  console.log(
    `${path.basename(file)}: ${(statSync(file).size / 1e6).toFixed(1)} MB, ${PROJECTS} projects, median of ${ROUNDS} rounds`,
  );
  const rows = tasks.map(([name, target], index) => {
    const ratio = median(times[index]) / median(times[0]);
    return [
      name,
      median(times[index]).toFixed(0),
      ratio.toFixed(2),
      target ? verdict(ratio, { atMost: target }) : '',
    ];
  });
  console.log(table(['TASK', 'MS', 'RATIO', 'TARGET'], rows));
} finally {
  await home.dispose();
}
