// A client's new version may send what Forge does not understand. A hook skips that, and leaves word for doctor.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { HookPayload } from '../../hosts/payload';
import { readIfPresent } from '../../lib/files/files';
import { asText, parseObject } from '../../lib/text/json';
import type { Place } from '../../workspace/locate';

const KNOWN_EVENTS = [
  'SessionStart',
  'SubagentStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'Stop',
  'SubagentStop',
  'PreCompact',
  'PostCompact',
  'SessionEnd',
];

const reportFile = (place: Place) => join(place.folder, 'unknown-input.json');

export function reportIfUnknownEvent(place: Place, { event }: HookPayload): void {
  if (event === undefined || KNOWN_EVENTS.includes(event)) return;
  reportUnknownInput(place, `a hook ran for an unknown event${/^[A-Za-z]{1,30}$/.test(event) ? `, ${event}` : ''}`);
}

/** Only the latest report is kept. `what` must hold none of the input's text, since no purge reaches this file. */
export function reportUnknownInput(place: Place, what: string): void {
  try {
    writeFileSync(reportFile(place), JSON.stringify({ at: new Date().toISOString(), what }), { mode: 0o600 });
  } catch {
    // The hook goes on, and reports a memory that cannot be written in its own way.
  }
}

export function readUnknownInput(place: Place): { at: string; what: string } | undefined {
  const report = parseObject(readIfPresent(reportFile(place)) ?? '');
  const [at, what] = [asText(report?.at), asText(report?.what)];
  return at && what ? { at, what } : undefined;
}
