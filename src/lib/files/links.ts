import { existsSync, realpathSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { Refusal } from '../errors';
import { isLink, pathWithin } from './files';

/** Where a path really leads, though its last parts may not exist yet. Undefined behind a broken link. */
export function findRealPath(path: string): string | undefined {
  if (existsSync(path)) return realpathSync(path);
  const parent = isLink(path) ? undefined : findRealPath(dirname(path));
  return parent && parent + path.slice(dirname(path).length);
}

/** Where a path really leads; behind a broken link, the path as it is. */
export function resolveLinks(path: string): string {
  return findRealPath(path) ?? path;
}

/** A repository can bring links of its own, and nothing is written through one that leads out of it. */
export function requireInside(folder: string, path: string): void {
  const [within, real] = [findRealPath(folder), findRealPath(path)];
  if (within && real && pathWithin([within], real) !== undefined) return;
  throw new Refusal(
    `${relative('.', path)} is behind a link that leads out of ${relative('.', folder) || 'the project'}, or nowhere`,
    'Forge writes only inside the project. Replace the link with a folder.',
  );
}
