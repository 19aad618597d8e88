// Gemini CLI loads the user's GEMINI.md, and one from each folder between the repository's root and where it was started.
import { join } from 'node:path';
import { asObject, asText, parseObject } from '../../lib/text/json';
import type { Place } from '../../workspace/locate';
import { type InstructionFile, listFoldersDownTo, readFileStart } from '../instruction-files';
import type { HookPayload } from '../payload';
import { SETTINGS_FILE, userFolder, userSettingsPath } from './folders';

// The settings may hold comments, and jsonc-parser is too slow to load in a hook.
const STRING_OR_COMMENT = /("(?:[^"\\]|\\.)*")|\/\/.*|\/\*[\s\S]*?\*\//g;

export function readInstructions(place: Place, payload?: HookPayload): InstructionFile[] {
  const start = payload?.cwd ?? place.checkout;
  const folders = listFoldersDownTo(start);
  const settingsPaths = [join(start, SETTINGS_FILE), userSettingsPath()];
  const names = settingsPaths.map(readFileNames).find((found) => found.length > 0) ?? ['GEMINI.md'];
  const paths = [userFolder(), ...folders].flatMap((folder) => names.map((name) => join(folder, name)));
  // A compaction does not make the client read them again.
  const loaded = payload?.source === 'compact' ? 'at start' : 'now';
  return paths.flatMap((path) => readFileStart(path) ?? []).map((file) => ({ ...file, loaded }));
}

/** The names that `context.fileName` gives, such as AGENTS.md. */
function readFileNames(settingsPath: string): string[] {
  const json = readFileStart(settingsPath)?.text.replace(STRING_OR_COMMENT, '$1') ?? '';
  return [asObject(parseObject(json)?.context)?.fileName].flat().flatMap((name) => asText(name) ?? []);
}
