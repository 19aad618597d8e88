import { upgradeFormat } from '../../facts/open/database';
import { withStore } from '../../facts/open/store';
import { parseObject } from '../../lib/text/json';
import type { Database } from '../../store/database';
import { FORMAT_VERSION } from '../../store/schema';
import type { Place } from '../../workspace/locate';
import { exportLog } from '../export/export';
import { parseExportLine } from '../import/export-schema';
import { Restorer } from '../import/restore';
import { Tally } from '../import/tally';

const LOCK_WAIT_MS = 1000;

/** Adds what another store holds to the project's, as importing its export would. Doing it twice adds nothing. */
export function mergeStore(other: Database, place: Place): void {
  upgradeFormat(other);
  withStore(place, LOCK_WAIT_MS, (project) =>
    project.db.write(() => {
      const restorer = new Restorer(project, new Tally(), FORMAT_VERSION);
      for (const exported of exportLog({ ...place, db: other })) {
        const record = parseExportLine(parseObject(JSON.stringify(exported)) ?? {});
        if (!record) throw new Error('a record of the other store cannot be read');
        restorer.store(record);
      }
      restorer.finish();
    }),
  );
}
