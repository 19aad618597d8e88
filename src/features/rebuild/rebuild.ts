import { rebuildViews } from '../../facts/tables/events';
import { reindexTurns } from '../../store/search-index';
import type { Project } from '../../workspace/open';

/** Folds the log into facts and indexes it again, and returns how many facts there are. */
export function rebuildFacts({ db }: Project): number {
  return db.write(() => {
    reindexTurns(db);
    return rebuildViews(db);
  });
}
