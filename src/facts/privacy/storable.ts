// Keeps a value that was once removed out of every later text.

import { makeMarks, redactEchoes, type SecretMark } from '../../lib/secrets/echoes';
import { redact, separateSecrets } from '../../lib/secrets/redact';
import { takeEnd, takeStart } from '../../lib/text/display';
import type { Database } from '../../store/database';
import { findSecretMarks, hasSecretMarks, saveSecretMarks } from '../../store/secrets';

export const MAX_TURN_CHARACTERS = 200_000;
export const CUT_MARK = '[Forge cut this text here]';

/** Text as it may be written: without secrets, and no longer than the limit. */
export function redactAndCut(text: string): string {
  return cutToLimit(redact(text));
}

/** As `storable`, and the store learns what was removed and keeps out what it has learnt before. */
export function makeStorable(db: Database, text: string): string {
  return cutToLimit(concealSecrets(db, text));
}

export function cutToLimit(text: string): string {
  const safe = text.replaceAll('\0', '').trim();
  if (safe.length <= MAX_TURN_CHARACTERS) return safe;
  // What people ask usually stands before or after what they paste.
  const half = MAX_TURN_CHARACTERS / 2 - CUT_MARK.length;
  return `${takeStart(safe, half)}\n${CUT_MARK}\n${takeEnd(safe, half)}`;
}

/** The text without its own secrets, which are marked from now on, and without those that were marked before. */
export function concealSecrets(db: Database, text: string): string {
  return concealEchoes(db, markSecrets(db, text));
}

/** Saves the marks of the text's secrets, and returns the text without them. */
export function markSecrets(db: Database, text: string): string {
  const separated = separateSecrets(text);
  saveSecretMarks(
    db,
    makeMarks(separated, (buckets) => findSecretMarks(db, buckets)),
  );
  return separated.text;
}

/** `unsaved` are marks that the store does not hold yet. */
export function concealEchoes(db: Database, text: string, unsaved: SecretMark[] = []): string {
  if (unsaved.length === 0 && !hasSecretMarks(db)) return text;
  return redactEchoes(text, (buckets) => [...findSecretMarks(db, buckets), ...unsaved]);
}
