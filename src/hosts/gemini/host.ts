import { isHostUninstalled } from '../../workspace/state';
import type { Host } from '../host';
import { SETTINGS_FILE } from './folders';
import { readInstructions } from './instructions';
import { formatOutput } from './output';
import { parsePayload } from './payload';
import { geminiTranscripts } from './transcripts';

// The client has no limit of its own. This much has been seen to arrive whole.
const OUTPUT_CHARACTERS = 200_000;

// No other client loads the project's own .env. The shell commands of Gemini CLI's agent get GEMINI_CLI.
const isUnderGemini = process.env.FORGE_AGENT === 'gemini' || process.env.GEMINI_CLI !== undefined;

/** It has no `projectFolder`: the client sets CLAUDE_PROJECT_DIR, but only to the payload's `cwd`. */
export const gemini: Host<'gemini'> = {
  name: 'gemini',
  program: 'gemini',
  firstStep: 'start `gemini` here, trust the folder when it asks',
  isCurrent: () => process.env.FORGE_AGENT === 'gemini',
  environmentFiles: [SETTINGS_FILE, '.gemini/.env', ...(isUnderGemini ? ['.env'] : [])],
  isUninstalled: (state) => isHostUninstalled(state, 'gemini'),
  parsePayload,
  formatOutput,
  canInstructSummariser: false,
  hasAllRecallHooks: () => false,
  outputLimit: () => OUTPUT_CHARACTERS,
  deliversBriefLate: true,
  readInstructions,
  transcripts: geminiTranscripts,
  identifyCaller: (clientName) => (clientName.startsWith('gemini-cli') ? { host: gemini } : undefined),
  whereHooksRun: 'in Gemini CLI',
};
