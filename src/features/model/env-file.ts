import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'dotenv';
import { execaSync } from 'execa';
import { isLink } from '../../lib/files/files';
import { decoded } from '../../lib/text/decode';
import type { Place } from '../../workspace/locate';

/** The values in the project's .env. They never enter the environment, so no child process inherits them. */
export function envFileValues(place: Place): Record<string, string | undefined> {
  try {
    return parse(decoded(readFileSync(join(place.root, '.env'))));
  } catch {
    return {};
  }
}

/** Git tracks it, so it may have come with the repository. Undefined if git cannot say. */
export function isEnvFileTracked(place: Place): boolean | undefined {
  if (isLink(join(place.root, '.env'))) return true;
  const { exitCode, stdout } = execaSync('git', ['ls-files', '--', ':(icase).env'], { cwd: place.root, reject: false });
  return exitCode === 0 ? stdout !== '' : undefined;
}
