import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sessionById } from '../store/sessions';
import { decoded } from '../text/decode';
import { currentHost } from './host';
import type { Project } from './open';
import { readState } from './state';

// The plugin's hook and init's record one session's start a moment apart.
const SAME_START_MS = 10_000;

/** Whether the client also runs the hooks that print a recall's second and third part. */
export function hasAllRecallHooks(project: Project, sessionId: string): boolean {
  const host = currentHost();
  if (host !== 'claude') return host === 'plugin';
  const pluginRanAt = Date.parse(readState(project)?.plugin?.ranAt ?? '');
  if (pluginRanAt > Date.parse(sessionById(project.db, sessionId)?.startedAt ?? '') - SAME_START_MS) return true;
  // The files that the client loads: the team's only from the folder that it was started in.
  const started = process.env.CLAUDE_PROJECT_DIR ?? project.checkout;
  const files = [
    join(started, '.claude', 'settings.json'),
    ...[started, project.root].map((folder) => join(folder, '.claude', 'settings.local.json')),
  ];
  const settings = files.map(textOf).join();
  return ['recall --part 2', 'recall --part 3'].every((command) => settings.includes(command));
}

function textOf(file: string): string {
  try {
    return decoded(readFileSync(file));
  } catch {
    return '';
  }
}
