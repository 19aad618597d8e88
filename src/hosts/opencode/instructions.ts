// OpenCode loads one file of the user's, and the project's files of one name. It reads them again for every request.
import { join } from 'node:path';
import { homeFolder, type Place } from '../../workspace/locate';
import { type InstructionFile, listFoldersDownTo, readFileStart } from '../instruction-files';
import type { HookPayload } from '../payload';

const isSet = (name: string) => /^(?:1|true)$/i.test(process.env[name] ?? '');
const readFiles = (paths: string[]) => paths.flatMap((path) => readFileStart(path) ?? []);

export function userConfigFolder(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homeFolder(), '.config'), 'opencode');
}

export function readInstructions(place: Place, payload?: HookPayload): InstructionFile[] {
  const readsClaudes = !isSet('OPENCODE_DISABLE_CLAUDE_CODE') && !isSet('OPENCODE_DISABLE_CLAUDE_CODE_PROMPT');
  const start = payload?.cwd ?? place.checkout;
  const folders = listFoldersDownTo(start).reverse();
  const usersOwn = readFiles([
    join(process.env.OPENCODE_CONFIG_DIR || userConfigFolder(), 'AGENTS.md'),
    ...(readsClaudes ? [join(homeFolder(), '.claude', 'CLAUDE.md')] : []),
  ]);
  const projects = ['AGENTS.md', ...(readsClaudes ? ['CLAUDE.md'] : []), 'CONTEXT.md']
    .map((name) => readFiles(folders.map((folder) => join(folder, name))))
    .find((files) => files.length > 0);
  return [...usersOwn.slice(0, 1), ...(projects ?? [])].map((file) => ({ ...file, loaded: 'now' }));
}
