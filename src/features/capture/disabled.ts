// The client's transcript also has what was said under FORGE_DISABLE=1. A disabled hook saves its time and prompt id,
// and nothing else, so that those rows are skipped later.

import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { listFileNames, readIfPresent } from '../../lib/files/files';
import { fingerprint } from '../../lib/text/hash';
import { asText, parseObject } from '../../lib/text/json';
import { END_OF_TIME } from '../../store/clock';
import { forgeHome } from '../../workspace/locate';

/** From `at` until the next switch, Forge was off or on. */
interface Switch {
  at: string;
  isOff: boolean;
  promptId?: string | null;
}

const switchesFolder = () => join(forgeHome(), 'disabled');
const switchesFile = (sessionId: string) => join(switchesFolder(), fingerprint(sessionId));

export function markDisabled(sessionId: string, promptId: string | null): void {
  appendSwitches(sessionId, [{ at: new Date().toISOString(), isOff: true, promptId }]);
}

/** Call it from every hook that is not disabled. */
export function markEnabled(sessionId: string): void {
  if (readSwitches(switchesFile(sessionId)).at(-1)?.isOff)
    appendSwitches(sessionId, [{ at: new Date().toISOString(), isOff: false }]);
}

/** A fork copies its parent's rows but does not name the parent, so it skips the disabled periods of all sessions. */
export function inheritDisabledTimes(forkId: string): void {
  const spans = listFileNames(switchesFolder()).flatMap((name) => {
    const switches = readSwitches(join(switchesFolder(), name));
    return switches.flatMap(({ at, isOff }, index) => {
      const next = switches[index + 1];
      return isOff && next?.isOff ? `${at} ${next.at}` : [];
    });
  });
  const switches = [...new Set(spans)].flatMap((span) =>
    span.split(' ').map((at, index) => ({ at, isOff: index === 0 })),
  );
  if (switches.length > 0) appendSwitches(forkId, switches);
}

/** Returns a test of whether a transcript's entry was written while Forge was disabled for this session. */
export function makeDisabledTest(sessionId: string): (entry: { at: string; promptId: string | null }) => boolean {
  const switches = readSwitches(switchesFile(sessionId));
  return ({ at, promptId }) =>
    switches.some(
      (change, index) =>
        change.isOff &&
        ((promptId !== null && change.promptId === promptId) ||
          (change.at <= at && at < (switches[index + 1]?.at ?? END_OF_TIME))),
    );
}

function appendSwitches(sessionId: string, switches: Switch[]): void {
  mkdirSync(switchesFolder(), { recursive: true, mode: 0o700 });
  appendFileSync(switchesFile(sessionId), switches.map((change) => `${JSON.stringify(change)}\n`).join(''), {
    mode: 0o600,
  });
}

function readSwitches(file: string): Switch[] {
  return (readIfPresent(file)?.split('\n') ?? []).flatMap((line) => {
    const change = parseObject(line);
    const at = asText(change?.at);
    return at ? { at, isOff: change?.isOff === true, promptId: asText(change?.promptId) } : [];
  });
}
