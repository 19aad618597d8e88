// Copilot CLI loads the user's instructions, and several agents' files from the repository's root and where it was started.
import { join } from 'node:path';
import { findRepository } from '../../workspace/git';
import type { Place } from '../../workspace/locate';
import { type InstructionFile, readFileStart, readRuleFolder } from '../instruction-files';
import type { HookPayload } from '../payload';
import { copilotHome } from './transcripts';

const NAMES = ['.github/copilot-instructions.md', 'AGENTS.md', 'CLAUDE.md', 'GEMINI.md'];

export function readInstructions(place: Place, payload?: HookPayload): InstructionFile[] {
  // Some kinds of subagent get none of them.
  if (payload?.inSubagent) return [];
  const start = payload?.cwd ?? place.checkout;
  const root = findRepository(start)?.checkout ?? start;
  const paths = [...new Set([root, start])].flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const loaded = payload?.source === 'compact' ? 'at start' : 'now';
  const files = [join(copilotHome(), 'copilot-instructions.md'), ...paths].flatMap((path) => readFileStart(path) ?? []);
  const rules = readRuleFolder(join(root, '.github', 'instructions'), /\.instructions\.md$/);
  return [
    ...files.map((file): InstructionFile => ({ ...file, loaded })),
    ...rules.map((file): InstructionFile => ({ ...file, loaded: /^applyTo:/m.test(file.text) ? 'sometimes' : loaded })),
  ];
}
