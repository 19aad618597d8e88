import { statSync } from 'node:fs';
import { join } from 'node:path';
import { findRepository, type Place } from '../../workspace/locate';
import { FACTS_FOLDER } from './shared-fact';

const MAIN_LINES = ['origin/HEAD', 'main', 'master'];
const GIT_TIMEOUT_MS = 1000;

/** The shared files that the main line has gained since this branch left it. Their absence here is not a removal. */
export function listFilesAddedOnMainLine({ checkout }: Place): Set<string> {
  // Not execa: loading it would take longer than the rest of the hook.
  const { spawnSync } = require('node:child_process') as typeof import('node:child_process');
  const listAdded = (line: string) => {
    const args = ['diff', '--name-only', '-z', '--no-renames', '--diff-filter=A', `HEAD...${line}`, '--', FACTS_FOLDER];
    const { status, stdout } = spawnSync('git', args, { cwd: checkout, timeout: GIT_TIMEOUT_MS, windowsHide: true });
    return status === 0 ? stdout.toString().split('\0') : [];
  };
  return new Set(MAIN_LINES.flatMap(listAdded));
}

/** A number that changes with every commit, merge and switch in this checkout. */
export function readHeadMarker({ checkout }: Place): number {
  const gitFolder = findRepository(checkout)?.gitFolder;
  const stat = (...path: string[]) =>
    gitFolder ? statSync(join(gitFolder, ...path), { throwIfNoEntry: false }) : undefined;
  // With reftable there is no log file, and the list of tables is replaced instead.
  return stat('logs', 'HEAD')?.size ?? stat('reftable', 'tables.list')?.mtimeMs ?? 0;
}
