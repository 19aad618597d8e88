// Copilot and Cursor run Claude Code's hooks beside their own, and Copilot runs those once for each settings file.
// All of them get the same input, so the first to leave a mark for it handles the event.
import { lstatSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { listFileNames } from '../lib/files/files';
import { fingerprint } from '../lib/text/hash';
import type { HookRun } from './host';

// The hooks of one event may run one after another, each for up to 10 s.
const MARK_LIFE_MS = 30_000;

/** False on any error, since twice is better than never. */
export function isRepeatedEvent({ place, eventKey }: HookRun): boolean {
  const folder = join(place.folder, 'events');
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const mark of listFileNames(folder).map((name) => join(folder, name))) {
      const madeAt = lstatSync(mark, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (Math.abs(Date.now() - madeAt) > MARK_LIFE_MS) rmSync(mark, { force: true });
    }
    writeFileSync(join(folder, fingerprint(eventKey)), '', { flag: 'wx', mode: 0o600 });
    return false;
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    return code === 'EEXIST' && syscall === 'open';
  }
}
