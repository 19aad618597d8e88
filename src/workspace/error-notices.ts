import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { redact } from '../lib/secrets/redact';
import { toOneLine } from '../lib/text/controls';
import { shorten } from '../lib/text/display';
import { fingerprint } from '../lib/text/hash';
import { describeError } from '../store/describe-error';
import type { Fault } from '../store/faults';
import { homeFolder, type Place, waitingFolders } from './locate';
import { readState, updateState } from './state';

export function saveLastError(place: Place, fault: { message: string }, at: string, told: boolean): void {
  // System errors often have absolute paths, which must not be stored.
  const message = shorten(
    toOneLine(redact(fault.message).replaceAll(place.root, '.').replaceAll(homeFolder(), '~')),
    300,
  );
  try {
    updateState(place, { lastError: { at, message, told } });
  } catch {
    // The fault may be that nothing can be written.
  }
}

export function formatFaultNotice(fault: Fault, kept: boolean): string {
  const outcome = kept ? 'New turns wait until then.' : 'Turns will be read from the transcript afterwards.';
  return `Forge cannot use its memory: ${describeError(fault)} ${outcome}`;
}

/**
 * True only the first time that a session has this kind of fault with this outcome, so that a user who has heard that
 * turns wait also hears when they no longer can. It leaves a marker file to remember that.
 */
export function isFirstReport(place: Place, sessionId: string, fault: Fault, kept: boolean): boolean {
  const name = `told-${fault.kind}${kept ? '' : '-unkept'}-${fingerprint(sessionId)}`;
  const temporary = (require('node:os') as typeof import('node:os')).tmpdir();
  // An empty file needs no free block, and one of these folders is usually on another disk.
  const markers = [...waitingFolders(place).map((folder) => join(folder, name)), join(temporary, `forge-${name}`)];
  if (markers.some((marker) => existsSync(marker))) return false;
  for (const marker of markers) {
    try {
      mkdirSync(dirname(marker), { recursive: true, mode: 0o700 });
      writeFileSync(marker, '', { flag: 'wx' });
      break;
    } catch {
      // Try the next folder.
    }
  }
  return true;
}

/** Returns, only once, the notice of an error that no hook could show when it happened. */
export function takeUnreportedError(place: Place): string | undefined {
  const lastError = readState(place)?.lastError;
  if (!lastError || lastError.told) return undefined;
  updateState(place, { lastError: { ...lastError, told: true } });
  return toOneLine(
    `Forge: capture failed earlier, because ${lastError.message}. \`forge doctor\` shows how it stands.`,
  );
}
