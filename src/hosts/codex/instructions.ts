// Codex loads the user's AGENTS.md, and one from each folder between the repository's root and where it was started.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Place } from '../../workspace/locate';
import {
  type FileStart,
  type InstructionFile,
  listFoldersDownTo,
  MAX_READ_BYTES,
  readFileStart,
} from '../instruction-files';
import type { HookPayload } from '../payload';
import { codexHome } from './session-files';

// In order of precedence.
const NAMES = ['AGENTS.override.md', 'AGENTS.md'];
// For the project's files together, unless `project_doc_max_bytes` is set.
const DEFAULT_MAX_BYTES = 32_768;

export function readInstructions(place: Place, payload?: HookPayload): InstructionFile[] {
  // A subagent's role may have instructions of its own.
  if (payload?.inSubagent) return [];
  const home = codexHome();
  const start = payload?.cwd ?? place.checkout;
  const folders = listFoldersDownTo(start);

  const usersOwn = NAMES.flatMap((name) => readFileStart(join(home, name)) ?? []);
  const files: FileStart[] = usersOwn.filter(({ size }) => size > 0).slice(0, 1);
  let bytesLeft = readByteLimit([home, ...folders.map((folder) => join(folder, '.codex'))]);
  for (const folder of folders) {
    const path = NAMES.map((name) => join(folder, name)).find(existsSync);
    const file = path && readFileStart(path, bytesLeft);
    if (!file) continue;
    files.push(file);
    bytesLeft -= file.size;
  }
  // Codex does not read them again after a compaction.
  return files.map((file) => ({ ...file, loaded: payload?.source === 'compact' ? 'at start' : 'now' }));
}

/** The lowest limit that any of the settings name, since a hook cannot tell which profile is in use. */
function readByteLimit(settingsFolders: string[]): number {
  const settings = settingsFolders.map((folder) => readFileStart(join(folder, 'config.toml'))?.text);
  const limits = [...settings.join('\n').matchAll(/^[ \t]*project_doc_max_bytes[ \t]*=[ \t]*([\d_]+)/gm)];
  if (limits.length === 0) return DEFAULT_MAX_BYTES;
  return Math.min(MAX_READ_BYTES, ...limits.map(([, digits = '']) => Number(digits.replaceAll('_', ''))));
}
