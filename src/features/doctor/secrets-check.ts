import { withStore } from '../../facts/open/store';
import { Improvable } from '../../lib/curable';
import { Refusal } from '../../lib/errors';
import { formatCount } from '../../lib/text/display';
import type { Place } from '../../workspace/locate';
import type { Project } from '../../workspace/open';
import { countStoredSecrets, redactStore } from './stored-secrets';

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
  const count = countStoredSecrets(db);
  if (count > 0) throw new StoredSecrets(place, count);
  return 'none found in what is stored';
}

function redactStoredSecrets(place: Place): string {
  const { count, isScrubbed } = withStore(place, LOCK_WAIT_MS, ({ db }) => redactStore(db));
  const done = `redacted ${formatCount(count, 'record')}`;
  if (isScrubbed) return `${done}; if any was shared, run \`forge share\` and then this again`;
  throw new Refusal(
    `${done}, but the old bytes are still in the database's files`,
    'Close other programs that have the database open, and make sure that the disk has room.',
  );
}
