// What the user typed to Gemini CLI, and whether a person typed it at all.
import { join } from 'node:path';
import { readFileEnd } from '../../lib/files/file-end';
import { MAX_JSON_BYTES } from '../../lib/text/json';
import { extractTypedText, readElement } from '../authorship';
import { projectFolderOf, readStartFolder } from './folders';

// The files that a prompt names with @ follow this line.
const REFERENCED_FILES = '\n--- Content from referenced files ---';
const STEERING_OPENING = 'User steering update:';
const MACHINE_OPENINGS = ['<session_context>', '<state_snapshot>', 'I ran the following shell command:'];

export function extractPrompt(sent: string): string | undefined {
  if (MACHINE_OPENINGS.some((opening) => sent.startsWith(opening))) return undefined;
  const [own = ''] = sent.split(REFERENCED_FILES, 1);
  return extractTypedText(own.startsWith(STEERING_OPENING) ? (readElement(own, 'user_input') ?? '') : own);
}

/**
 * No payload or row says whether a run is headless, but only the terminal interface writes the history that its Up key
 * shows. After /clear that history still names the earlier session, so the prompt itself is looked up too.
 */
export function isHeadlessRun(
  transcriptPath: string | undefined,
  sessionId: string,
  prompt: string | undefined,
): boolean {
  // Outside the client's own folder, a missing history shows nothing.
  if (!transcriptPath || !readStartFolder(projectFolderOf(transcriptPath))) return false;
  const history = readFileEnd(join(projectFolderOf(transcriptPath), 'logs.json'), MAX_JSON_BYTES);
  return ![sessionId, prompt].some((text) => text && history.includes(JSON.stringify(text)));
}
