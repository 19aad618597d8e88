// Prepares text for the store: redacts secrets, also those seen in earlier texts, and limits the length.

import { makeMarks, redactEchoes, type SecretMark } from '../../lib/secrets/echoes';
import { redact, separateSecrets } from '../../lib/secrets/redact';
import { takeEnd, takeStart } from '../../lib/text/display';
import type { Database } from '../../store/database';
import { findSecretMarks, hasSecretMarks, saveSecretMarks } from '../../store/secrets';

export const MAX_TURN_CHARACTERS = 200_000;
export const CUT_MARK = '[Forge cut this text here]';

/** Redacts the text's own secrets and cuts it to the limit. It needs no store. */
export function redactAndCut(text: string): string {
  return cutToLimit(redact(text));
}

/** Like `redactAndCut`, but also saves the marks of the secrets, and redacts those that were marked earlier. */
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

/** Redacts the text's secrets and saves their marks, and redacts the secrets that were marked earlier. */
export function concealSecrets(db: Database, text: string): string {
  return concealEchoes(db, markSecrets(db, text));
}

/** Saves the marks of the text's secrets, and returns the text without them. */
export function markSecrets(db: Database, text: string): string {
  const separated = separateSecrets(text);
  const marks = makeMarks(separated, (buckets) => findSecretMarks(db, buckets));
  saveSecretMarks(db, marks);
  return separated.text;
}

/** Redacts repeats of secrets that were seen earlier. `unsaved` are marks that the store does not hold yet. */
export function concealEchoes(db: Database, text: string, unsaved: SecretMark[] = []): string {
  if (unsaved.length === 0 && !hasSecretMarks(db)) return text;
  return redactEchoes(text, (buckets) => [...findSecretMarks(db, buckets), ...unsaved]);
}
