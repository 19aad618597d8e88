// Gemini CLI keeps each project's files in ~/.gemini/tmp/<a name of its choice>/, and the sessions in chats/ there.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { homeFolder } from '../../workspace/locate';
import { readFileStart } from '../instruction-files';

const MAX_PATH_BYTES = 4096;

export const SETTINGS_FILE = '.gemini/settings.json';

const baseFolder = () => process.env.GEMINI_CLI_HOME || homeFolder();

export const userFolder = () => join(baseFolder(), '.gemini');
export const userSettingsPath = () => join(userFolder(), 'settings.json');

/** Under macOS's sandbox the client keeps its sessions in the second. */
export function listTemporaryFolders(): string[] {
  const sandboxed = join(baseFolder(), '.cache', '.gemini', 'tmp');
  return [join(userFolder(), 'tmp'), ...(existsSync(sandboxed) ? [sandboxed] : [])];
}

export const projectFolderOf = (transcriptPath: string) => dirname(dirname(transcriptPath));

/** The folder that the client was started in. */
export function readStartFolder(projectFolder: string): string | undefined {
  return readFileStart(join(projectFolder, '.project_root'), MAX_PATH_BYTES)?.text.trim() || undefined;
}
