// OpenCode saves a command's template as if the user had typed it. The plugin marks those that it sees, and in a
// session from before the plugin they are known by how they begin.
import { join } from 'node:path';
import { listFileNames } from '../../lib/files/files';
import { walkUpFrom } from '../../workspace/git';
import { readFileStart } from '../instruction-files';
import { userConfigFolder } from './instructions';

// Those of /init, in two versions, and of /review.
const BUILT_IN_OPENINGS = [
  'Create or update `AGENTS.md` for this repository',
  'Please analyze this codebase and create an AGENTS.md',
  'You are a code reviewer. Your job is to review code changes',
];
const FRONT_MATTER = /^---\r?\n.*?\r?\n---/s;
const PLACEHOLDER_OR_LINE_END = /\$ARGUMENTS|\$\d|!`|[\r\n]/;
// A person may well type a shorter opening, such as "Fix the".
const MIN_OPENING_CHARACTERS = 20;
const MAX_READ_BYTES = 16_384;

/** The first words of the templates that a session in this folder can use. */
export function listTemplateOpenings(cwd: string | undefined): string[] {
  const own = (cwd ? [...walkUpFrom(cwd)] : []).map((folder) => join(folder, '.opencode'));
  const openings = [userConfigFolder(), ...own]
    .flatMap((folder) => [join(folder, 'command'), join(folder, 'commands')])
    .flatMap((folder) => listFileNames(folder).map((name) => readFileStart(join(folder, name), MAX_READ_BYTES)?.text))
    .flatMap((text = '') => text.replace(FRONT_MATTER, '').trim().split(PLACEHOLDER_OR_LINE_END, 1));
  return [...BUILT_IN_OPENINGS, ...openings.filter(({ length }) => length >= MIN_OPENING_CHARACTERS)];
}
