// Fetches the pinned Node versions on first use.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';

const RUNTIMES = join(import.meta.dirname, 'faults', 'runtimes');

const NODE_MAJORS = [20, 22, 24];

export const nodeOf = (major) => join(RUNTIMES, 'node_modules', `node-${major}`, 'bin', 'node');

export function fetchRuntimes() {
  if (NODE_MAJORS.every((major) => existsSync(nodeOf(major)))) return;
  execaSync('npm', ['ci', '--no-audit', '--no-fund'], { cwd: RUNTIMES, stdio: 'inherit' });
}
