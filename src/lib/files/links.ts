import { existsSync, realpathSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { Refusal } from '../errors';
import { isLink, pathWithin } from './files';

/** Resolves the symlinks in a path whose last parts may not exist yet. Undefined if one of them is broken. */
export function findRealPath(path: string): string | undefined {
  if (existsSync(path)) return realpathSync(path);
  const parent = isLink(path) ? undefined : findRealPath(dirname(path));
  return parent && parent + path.slice(dirname(path).length);
}

/** Like `findRealPath`, but a path with a broken symlink is returned unchanged. */
export function resolveLinks(path: string): string {
  return findRealPath(path) ?? path;
}

/** Throws if `path` resolves to outside `folder`. A cloned repository can hold symlinks that point anywhere. */
export function requireInside(folder: string, path: string): void {
  const [within, real] = [findRealPath(folder), findRealPath(path)];
  if (within && real && pathWithin([within], real) !== undefined) return;
  throw new Refusal(
    `${relative('.', path)} is behind a link that leads out of ${relative('.', folder) || 'the project'}, or nowhere`,
    'Forge writes only inside the project. Replace the link with a folder.',
  );
}
