// Applies the current redaction rules to text that an earlier version stored.

import { withStore } from '../../facts/open/store';
import { makeStoreRedactor, type StoreRedactor } from '../../facts/privacy/store-redactor';
import { oweScrub, scrubIfOwed } from '../../facts/tables/purges';
import { applyRewrite, planRewrite } from '../../facts/tables/rewrite';
import { resetSharing } from '../../facts/tables/sharing';
import { Improvable } from '../../lib/curable';
import { Refusal } from '../../lib/errors';
import { formatCount } from '../../lib/text/display';
import type { Database } from '../../store/database';
import { saveSecretMarks } from '../../store/secrets';
import type { Place } from '../../workspace/locate';
import type { Project } from '../../workspace/open';
import { removeSyncMirror } from '../../workspace/sync-mirror';
import { deletePass, listCopiedTexts, listPasses } from '../skills/applying/pass-table';

const LOCK_WAIT_MS = 5000;

/** Its cure cannot be undone, so `--fix` applies it only once the user has agreed. */
export class StoredSecrets extends Improvable {
  constructor(place: Place, count: number) {
    super(
      `${formatCount(count, 'stored record')} with a secret to redact`,
      () => redactStoredSecrets(place),
      'Run `forge doctor --fix`, which asks first, or `forge doctor --fix --yes`.',
    );
  }
}

export function checkSecrets({ db, ...place }: Project): string {
  const count = db.read(() => planRedaction(db, makeStoreRedactor(db)).length);
  if (count > 0) throw new StoredSecrets(place, count);
  if (!scrubIfOwed(db)) throw explainBytesLeft('words were redacted or purged');
  return 'none found in what is stored';
}

function redactStoredSecrets(place: Place): string {
  removeSyncMirror(place);
  const { count, isScrubbed } = withStore(place, LOCK_WAIT_MS, ({ db }) => {
    // Zeroes what is replaced, in case the process dies before the file is rewritten.
    db.exec('PRAGMA secure_delete = ON');
    return { count: db.write(() => redactStore(db)), isScrubbed: scrubIfOwed(db) };
  });
  const done = `redacted ${formatCount(count, 'record')}`;
  if (isScrubbed) return `${done}; if any was shared, run \`forge share\` and then this again`;
  throw explainBytesLeft(done);
}

function explainBytesLeft(done: string): Refusal {
  return new Refusal(
    `${done}, but the old bytes are still in the database's files`,
    'Close other programs that have the database open, and make sure that the disk has room.',
  );
}

/** Returns the number of rows that it changed. */
function redactStore(db: Database): number {
  const redactor = makeStoreRedactor(db);
  const writes = planRedaction(db, redactor);
  saveSecretMarks(db, redactor.marks);
  resetSharing(db);
  oweScrub(db);
  applyRewrite(db, writes);
  return writes.length;
}

function planRedaction(db: Database, { conceal }: StoreRedactor): (() => void)[] {
  // A pass of `forge distill` keeps copies of whole files.
  // Undoing from a redacted copy would corrupt a file, so the pass is deleted.
  const passes = listPasses(db).filter(
    (pass) => pass.isComplete && listCopiedTexts(pass).some((text) => conceal(text) !== text),
  );
  const deletions = passes.map((pass) => () => deletePass(db, pass.seq));
  return [...planRewrite(db, conceal), ...deletions];
}
