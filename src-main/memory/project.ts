import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';

/** A linked worktree's `.git` is a file that points into the main repository. */
function repositoryName(folder: string): string | undefined {
  const marker = path.join(folder, '.git');
  const stats = statSync(marker, { throwIfNoEntry: false });
  if (!stats) return undefined;
  const pointer = stats.isFile() ? readFileSync(marker, 'utf8') : '';
  return /([^/\\]+?)[/\\]?\.git[/\\]worktrees[/\\]/.exec(pointer)?.[1] ?? path.basename(folder);
}

/**
 * The NAME of `project:NAME` for a folder: its git repository's name, else its own. The home folder and the
 * root, where desktop clients start their servers, are no project.
 */
export function projectOf(folder: string, userHome: string): string | undefined {
  const isProject = (candidate: string): boolean =>
    candidate !== path.resolve(userHome) && candidate !== path.dirname(candidate);
  const start = path.resolve(folder);
  for (let candidate = start; isProject(candidate); candidate = path.dirname(candidate)) {
    const name = repositoryName(candidate);
    if (name) return name;
  }
  return isProject(start) ? path.basename(start) : undefined;
}
