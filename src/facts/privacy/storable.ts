// Keeps a value that was once removed out of every later text.

import { makeMarks, redactEchoes, type SecretMark } from '../../lib/secrets/echoes';
import { separateSecrets } from '../../lib/secrets/redact';
import type { Database } from '../../store/database';
import { findSecretMarks, hasSecretMarks, saveSecretMarks } from '../../store/secrets';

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
