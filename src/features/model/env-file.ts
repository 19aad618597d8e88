import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'dotenv';
import { Refusal } from '../../lib/errors';
import { isLink } from '../../lib/files/files';
import { decodeText } from '../../lib/text/decode';
import { Unreadable } from '../../lib/text/unreadable';
import { askGit } from '../../workspace/git';
import type { Place } from '../../workspace/locate';

/** The values in the project's .env. They never enter the environment, so no child process inherits them. */
export function readEnvFile(place: Place): Record<string, string | undefined> {
  try {
    return parse(decodeText(readFileSync(join(place.root, '.env'))));
  } catch (error) {
    if (error instanceof Unreadable) throw new Refusal('.env is not valid UTF-8', 'Save it as UTF-8.');
    return {};
  }
}

/** For suggesting a provider. A .env that does not decode suggests none, and is reported once a model is chosen. */
export function readEnvFileHints(place: Place): Record<string, string | undefined> {
  try {
    return readEnvFile(place);
  } catch {
    return {};
  }
}

/** True if git tracks .env or it is a link, so that it may have come with the repository. Undefined if git fails. */
export function isEnvFileTracked(place: Place): boolean | undefined {
  if (isLink(join(place.root, '.env'))) return true;
  const listed = askGit(place.root, 'ls-files', '--', ':(icase).env');
  return listed === undefined ? undefined : listed !== '';
}
