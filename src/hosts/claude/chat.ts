import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Place } from '../../workspace/locate';
import type { ChatSupport } from '../chat-command';
import { readLastRows } from '../reading';
import { readOrEmpty } from '../settings/files';
import { configFolder } from './folders';

/** Tells the skill that init wrote from another of the same name. */
export const INSTALLED_MARK = '<!-- Installed by Forge.';

const SKILL_FILE = join('skills', 'forge', 'SKILL.md');
// The client writes its transcript in batches, about 100 ms after a row is made.
const TRANSCRIPT_LAG_MS = 300;
const TAIL_BYTES = 64 * 1024;

export const initChat: ChatSupport = {
  isOffered: (place) => existsSync(skillPath(place)) && !isNameTaken(place),
  isForAnotherSkill: (place, prompt) => !prompt.startsWith('/forge:') && isNameTaken(place),
  isScheduled,
};

export const pluginChat: ChatSupport = { ...initChat, isOffered: (place) => !isNameTaken(place) };

export function skillPath(place: Place): string {
  return join(place.checkout, '.claude', SKILL_FILE);
}

/** The user's own skills come before the project's, and any skill before a file under commands/. */
function isNameTaken(place: Place): boolean {
  const folders = [configFolder(), join(place.checkout, '.claude')];
  const called = [SKILL_FILE, join('commands', 'forge.md')]
    .flatMap((file) => folders.map((folder) => join(folder, file)))
    .find((path) => existsSync(path));
  return called !== undefined && !readOrEmpty(called).includes(INSTALLED_MARK);
}

/** A scheduled prompt reaches the hook as if it were typed. Only the row before it in the transcript differs. */
async function isScheduled(transcriptPath: string): Promise<boolean> {
  await new Promise((done) => setTimeout(done, Math.max(0, TRANSCRIPT_LAG_MS - process.uptime() * 1000)));
  const rows = readLastRows(transcriptPath, TAIL_BYTES);
  const last = rows.findLast((row) => row.uuid && ['user', 'assistant', 'system'].includes(String(row.type)));
  return last?.subtype === 'scheduled_task_fire';
}
