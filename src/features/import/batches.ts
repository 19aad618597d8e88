import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { markImported, measureLogGrowth } from '../../facts/tables/events';
import type { Database } from '../../store/database';

const BATCH_ITEMS = 100;
// A prompt's hook polls for the write lock for 400 ms, so the import holds it briefly and then pauses.
const MAX_LOCK_MS = 80;
const PAUSE_SHARE = 0.2;

/** A write that adds imported turns or events, which `forge undo` must not take back. */
export function writeImported(db: Database, work: () => void): void {
  db.write(() => {
    const before = measureLogGrowth(db);
    work();
    if (measureLogGrowth(db) !== before) markImported(db);
  });
}

/** Reads items outside the write lock, and stores them in short transactions. An undefined item only shows progress. */
export async function storeAll<Item>(
  write: (work: () => void) => void,
  items: Iterable<Item | undefined>,
  store: (item: Item) => void,
  showProgress?: () => void,
): Promise<void> {
  const batch: Item[] = [];
  let pauseUntil = 0;
  const flush = async () => {
    while (batch.length > 0) {
      // Reading the next batch has usually been pause enough.
      if (performance.now() < pauseUntil) await sleep(pauseUntil - performance.now());
      const start = performance.now();
      write(() => {
        do store(batch.shift() as Item);
        while (batch.length > 0 && performance.now() - start < MAX_LOCK_MS);
      });
      pauseUntil = performance.now() + (performance.now() - start) * PAUSE_SHARE;
    }
    showProgress?.();
    await setImmediate(); // The progress bar draws itself, and sees Ctrl+C, only when the event loop runs.
  };
  for (const item of items) {
    if (item !== undefined) batch.push(item);
    if (item === undefined || batch.length >= BATCH_ITEMS) await flush();
  }
  await flush();
}
