// Cursor loads AGENTS.md and the project's rules. A rule is always in force only if its front matter says so.
import { join } from 'node:path';
import type { Place } from '../../workspace/locate';
import { type InstructionFile, readFileStart, readRuleFolder } from '../instruction-files';
import type { HookPayload } from '../payload';

const ALWAYS_APPLIES = /^---\r?\n(?:(?!---).*\r?\n){0,50}alwaysApply:[ \t]*true\b/;

export function readInstructions(place: Place, payload?: HookPayload): InstructionFile[] {
  if (payload?.inSubagent) return [];
  const root = payload?.cwd ?? place.checkout;
  const read = (name: string, loaded: InstructionFile['loaded']) => {
    const file = readFileStart(join(root, name));
    return file ? [{ ...file, loaded }] : [];
  };
  const rules = readRuleFolder(join(root, '.cursor', 'rules'), /\.mdc$/);
  return [
    ...read('AGENTS.md', 'now'),
    // Whether these two are loaded depends on the version and on a setting.
    ...read('CLAUDE.md', 'sometimes'),
    ...read('.cursorrules', 'sometimes'),
    ...rules.map(
      (file): InstructionFile => ({ ...file, loaded: ALWAYS_APPLIES.test(file.text) ? 'now' : 'sometimes' }),
    ),
  ];
}
