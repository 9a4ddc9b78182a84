import path from 'node:path';
import type { ClaudeProblem } from '../../contract/claude.ts';
import type { Verdict } from './definition.ts';
import { type Files, ignoredFile, type JsonFile } from './files.ts';
import { listAt, objectAt, type Spot, stringAt } from './json-data.ts';
import type { Locations } from './locations.ts';
import { manifestIn } from './plugin-contents.ts';
import { keyOf, type Place } from './project-place.ts';

export const SKILLS_MARKETPLACE = 'skills-dir';

/** Where a plugin's files are. */
export interface Install {
  id: string;
  root: string;
  listing?: Spot;
  /** Another copy on disk that looks as if it counted, and the key that says it does not. */
  unusedCopy?: { root: string; decidedBy: Spot };
  onByDefault?: boolean;
  needsApproval?: boolean;
  fault?: Verdict;
}

interface Registry {
  installed: JsonFile;
  marketplaces: JsonFile;
}

function installedRoot({ installed }: Registry, id: string, place: Place): string | undefined {
  const record = listAt(installed.data, ['plugins', id]).find(
    (candidate) =>
      ['user', 'managed'].includes(stringAt(candidate, ['scope']) ?? '') ||
      [place.key, keyOf(place.folder)].includes(keyOf(stringAt(candidate, ['projectPath']) ?? '')),
  );
  return stringAt(record, ['installPath']);
}

function findInstall(files: Files, registry: Registry, id: string, place: Place): Install | undefined {
  const [name, marketplace = ''] = id.split(/@(?=[^@]*$)/);
  const cached = installedRoot(registry, id, place);
  const unlisted = (reason: string, decidedBy: Spot): Install | undefined =>
    cached === undefined ? undefined : { id, root: cached, fault: { state: 'invalid', reason, decidedBy } };

  const known = { file: registry.marketplaces.path, path: [marketplace] };
  const location = stringAt(registry.marketplaces.data, [marketplace, 'installLocation']);
  if (location === undefined)
    return unlisted(`The marketplace ${marketplace} is missing from ${known.file}.`, known);

  const nested = files.read(path.join(location, '.claude-plugin', 'marketplace.json'));
  // A marketplace added by URL is kept as a single file.
  const catalog = nested.bytes ? nested : files.read(location);
  const index = listAt(catalog.data, ['plugins']).findIndex((plugin) => stringAt(plugin, ['name']) === name);
  if (index === -1)
    return unlisted(`${id} is not among the plugins in ${nested.path}.`, {
      file: nested.path,
      path: ['plugins'],
    });

  const listing = { file: catalog.path, path: ['plugins', index] };
  const source = stringAt(catalog.data, [...listing.path, 'source']);
  const inMarketplace = source === undefined ? undefined : path.resolve(location, source);
  const runsSource = stringAt(registry.marketplaces.data, [marketplace, 'source', 'source']) === 'directory';
  const [root, unused, decidedBy] =
    runsSource && inMarketplace !== undefined
      ? [inMarketplace, cached, { ...known, path: [marketplace, 'source'] }]
      : [cached, inMarketplace, { file: registry.installed.path, path: ['plugins', id] }];
  if (root === undefined) return undefined;
  return {
    id,
    root,
    listing,
    ...(unused !== undefined && unused !== root && { unusedCopy: { root: unused, decidedBy } }),
  };
}

function skillsFolderInstalls(files: Files, skills: string, needsApproval: boolean): Install[] {
  return files.namesIn(skills).flatMap((folder) => {
    const root = path.join(skills, folder);
    const { bytes, data } = files.read(manifestIn(root));
    const id = `${stringAt(data, ['name']) ?? folder}@${SKILLS_MARKETPLACE}`;
    return bytes ? [{ id, root, needsApproval, onByDefault: data.defaultEnabled !== false }] : [];
  });
}

/** The plugins that this folder could load, in Claude Code's order. `namedIds` are those that settings mention. */
export function findInstalls(
  files: Files,
  { configFolder }: Locations,
  place: Place,
  namedIds: string[],
  problems: ClaudeProblem[],
): Install[] {
  const read = (name: string): JsonFile => {
    const file = files.read(path.join(configFolder, 'plugins', name));
    if (file.fault) problems.push(ignoredFile(file.path, file.fault, 'Installed plugins may not load.'));
    return file;
  };
  const registry = {
    installed: read('installed_plugins.json'),
    marketplaces: read('known_marketplaces.json'),
  };
  const ids = new Set([...namedIds, ...Object.keys(objectAt(registry.installed.data, ['plugins']))]);
  const [userSkills, projectSkills] = [
    path.join(configFolder, 'skills'),
    path.join(place.folder, '.claude', 'skills'),
  ];
  return [
    ...[...ids].flatMap((id) => findInstall(files, registry, id, place) ?? []),
    ...skillsFolderInstalls(files, userSkills, false),
    ...(projectSkills === userSkills ? [] : skillsFolderInstalls(files, projectSkills, true)),
  ];
}
