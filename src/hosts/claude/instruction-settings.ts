// The settings that change which instruction files Claude Code loads.
import { join, sep } from 'node:path';
import { asObject, type JsonObject, MAX_JSON_BYTES, parseObject } from '../../lib/text/json';
import { readFileStart } from '../instruction-files';
import { configFolder, userStatePath } from './folders';

export interface InstructionSettings {
  isExcluded(path: string): boolean;
  /** Auto memory is on, and in its usual folder. */
  hasAutoMemory: boolean;
}

export function isSwitchedOn(variable: string): boolean {
  return /^(?:1|true|yes|on)$/i.test(process.env[variable]?.trim() ?? '');
}

/** A setting that leaves a file out counts wherever it stands: a fact is better sent twice than not at all. */
export function readInstructionSettings(projectFolders: string[]): InstructionSettings {
  const folders = new Set([configFolder(), ...projectFolders.map((folder) => join(folder, '.claude'))]);
  const settings = [...folders].flatMap((folder) =>
    ['settings.json', 'settings.local.json'].map((name) => readJson(join(folder, name))),
  );
  const globs = settings.flatMap(({ claudeMdExcludes }) => claudeMdExcludes).filter((glob) => typeof glob === 'string');
  return {
    isExcluded: (path) => globs.some((glob) => mayMatchGlob(path.replaceAll(sep, '/'), glob)),
    hasAutoMemory:
      !isSwitchedOn('CLAUDE_CODE_DISABLE_AUTO_MEMORY') &&
      !settings.some(
        ({ autoMemoryEnabled, autoMemoryDirectory }) => autoMemoryEnabled === false || autoMemoryDirectory,
      ),
  };
}

/** Whether the user has let the project's files import from outside the folder that the client was started in. */
export function areOutsideImportsApproved(root: string): boolean {
  const projects = asObject(readJson(userStatePath()).projects);
  return asObject(projects?.[root.replaceAll(sep, '/')])?.hasClaudeMdExternalIncludesApproved === true;
}

function readJson(path: string): JsonObject {
  return parseObject(readFileStart(path, MAX_JSON_BYTES)?.text ?? '') ?? {};
}

/** Whether the path has the glob's literal pieces in order. It is true of every match, and of a few other paths. */
function mayMatchGlob(path: string, glob: string): boolean {
  if (glob.startsWith('!')) return true;
  const [first = '', ...pieces] = glob.split(/\*\*\/?|[*?\\]|[@+!]?[{[(].*[}\])]/);
  let end = path.startsWith(first) ? first.length : -1;
  for (const piece of pieces) {
    const at = end < 0 ? -1 : path.indexOf(piece, end);
    end = at < 0 ? -1 : at + piece.length;
  }
  return end >= 0;
}
