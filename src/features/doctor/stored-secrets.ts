// Applies the current redaction rules to text that an earlier version stored.
import { concealEchoes } from '../../facts/privacy/storable';
import { scrubDeletedBytes } from '../../facts/tables/purges';
import { applyRewrite, planRewrite } from '../../facts/tables/rewrite';
import { resetSharing } from '../../facts/tables/sharing';
import { makeMarks, type SecretMark } from '../../lib/secrets/echoes';
import { redact, separateSecrets } from '../../lib/secrets/redact';
import type { Database } from '../../store/database';
import { saveSecretMarks } from '../../store/secrets';
import { deletePass, listPasses } from '../skills/applying/pass-table';

interface StoreRedactor {
  /** The marks of the secrets that the store still holds in plain text. */
  marks: SecretMark[];
  conceal: (text: string) => string;
}

/** Reads the whole store first, since one turn may name a secret that another holds with no name beside it. */
export function makeStoreRedactor(db: Database): StoreRedactor {
  const secrets = new Set<string>();
  planRewrite(db, (text) => {
    for (const secret of separateSecrets(text).secrets) secrets.add(secret);
    return text;
  });
  const marks = [...secrets].flatMap((secret) => makeMarks({ secrets: [secret], privateTexts: [] }));
  return { marks, conceal: (text) => concealEchoes(db, redact(text), marks) };
}

export function countStoredSecrets(db: Database): number {
  return db.read(() => planRedaction(db, makeStoreRedactor(db)).length);
}

/** `isScrubbed` is false if another program kept the old bytes from being overwritten. */
export function redactStore(db: Database): { count: number; isScrubbed: boolean } {
  // Zeroes what is replaced, in case the process dies before the file is rewritten.
  db.exec('PRAGMA secure_delete = ON');
  const count = db.write(() => {
    const redactor = makeStoreRedactor(db);
    const writes = planRedaction(db, redactor);
    saveSecretMarks(db, redactor.marks);
    resetSharing(db);
    applyRewrite(db, writes);
    return writes.length;
  });
  return { count, isScrubbed: scrubDeletedBytes(db) };
}

function planRedaction(db: Database, { conceal }: StoreRedactor): (() => void)[] {
  // A pass of `forge distill` keeps copies of whole files.
  // Undoing from a redacted copy would corrupt a file, so the pass is deleted.
  const passes = listPasses(db).filter(({ isComplete, changes }) => {
    const files = changes.flatMap(({ before, after }) => [before, after]);
    const texts = files.map((file) => (file?.type === 'file' ? Buffer.from(file.bytes, 'latin1').toString() : ''));
    return isComplete && texts.some((text) => conceal(text) !== text);
  });
  return [
    ...planRewrite(db, conceal),
    ...passes.map(
      ({ seq }) =>
        () =>
          deletePass(db, seq),
    ),
  ];
}
