import { rewriteWords } from '../../facts/events';
import type { Fact, Kind } from '../../facts/facts';
import { concealEchoes } from '../../facts/privacy/storable';
import { idsOfFact } from '../../facts/tables/aliases';
import { factById } from '../../facts/tables/facts';
import { scrubIfOwed } from '../../facts/tables/purges';
import { Refusal } from '../../lib/errors';
import type { Database } from '../../store/database';
import { FORMAT_VERSION } from '../../store/schema';
import type { Project } from '../../workspace/open';
import { removeSyncMirror } from '../../workspace/sync-mirror';
import { storeWaitingDeliveries } from '../capture/store-delivery';
import { storeAll, writeImported } from './batches';
import { listCheckouts } from './discover';
import { readExportLines } from './export-lines';
import { Restorer } from './restore';
import type { Source } from './sources';
import { REASONS, type Reason, Tally } from './tally';
import { makeEntryStorer, readEntriesInOrder } from './transcripts';

export interface ImportReport {
  transcripts: number;
  exports: number;
  bytes: number;
  /** This and the following counts cover only what is new to the memory. */
  sessions: number;
  turns: number;
  compactions: number;
  /** The new facts that still hold, by kind. */
  facts: Partial<Record<Kind, number>>;
  /** New facts that later words replaced or settled. */
  pastFacts: number;
  /** What the purges in an export erased here. */
  erased: ReturnType<Tally['summariseErased']>;
  skipped: { reason: Reason; count: number; why: string }[];
  skippedFiles: { path: string; why: string }[];
  damagedFiles: { path: string; line: number }[];
}

export function sumBytes(sources: Source[]): number {
  return sources.reduce((sum, source) => sum + (source.sort === 'skipped' ? 0 : source.bytes), 0);
}

/** Each batch is committed by itself and nothing is stored twice, so it can be stopped at any moment and run again. */
export async function importSources(
  project: Project,
  sources: Source[],
  onProgress: (bytesRead: number) => void,
): Promise<ImportReport> {
  const { db } = project;
  const tally = new Tally();
  db.prepareForBulk();
  const write = (work: () => void) => writeImported(db, work);
  const showProgress = () => onProgress(tally.bytesRead);
  const exports = sources.filter((source) => source.sort === 'export');
  const transcripts = sources.filter((source) => source.sort === 'transcript');
  const newer = exports.find(({ format }) => !(Number(format) <= FORMAT_VERSION));
  if (newer) throw new Refusal(`${newer.path} is from a newer Forge`, 'Upgrade Forge, then import it.');

  // An export's purges must reach the turns that wait, too.
  if (exports.length > 0) storeWaitingDeliveries(project);
  // Exports first: their facts bring their approvals and edits, and the transcripts then add only what is missing.
  for (const file of exports) {
    const restorer = new Restorer(project, tally, Number(file.format));
    await storeAll(
      write,
      readExportLines(file, tally),
      (record) => restorer.store(rewriteWords(record, (text) => concealEchoes(db, text))),
      showProgress,
    );
    write(() => restorer.finish());
  }
  const { erased } = tally;
  const hasErased = erased.facts.size + erased.turns.size + erased.events > 0;
  if (hasErased) removeSyncMirror(project);
  const scrubbed = scrubIfOwed(db);
  if (transcripts.length > 0)
    await storeAll(
      write,
      readEntriesInOrder(transcripts, listCheckouts(project), tally),
      makeEntryStorer(db, tally),
      showProgress,
    );

  const added = listNewFacts(db, tally);
  const active = added.filter(({ status }) => status === 'active');
  const facts: ImportReport['facts'] = {};
  for (const { kind } of active) facts[kind] = (facts[kind] ?? 0) + 1;
  return {
    transcripts: transcripts.length,
    exports: exports.length,
    bytes: sumBytes(sources),
    sessions: tally.sessions.size,
    turns: tally.turns,
    compactions: tally.compactions,
    facts,
    pastFacts: added.length - active.length,
    erased: tally.summariseErased(scrubbed),
    skipped: (Object.keys(REASONS) as Reason[])
      .map((reason) => ({ reason, count: tally.skipped[reason] ?? 0, why: REASONS[reason] }))
      .filter(({ count }) => count > 0),
    skippedFiles: sources.flatMap((source) =>
      source.sort === 'skipped' ? { path: source.path, why: source.why } : [],
    ),
    damagedFiles: [...tally.damage].map(([path, line]) => ({ path, line })),
  };
}

/** A fact that was merged with one of this store's is not new. */
export function listNewFacts(db: Database, { factIds }: Tally): Fact[] {
  const found = [...factIds]
    .flatMap((id) => factById(db, id) ?? [])
    .filter(({ id }) => idsOfFact(db, id).every((one) => factIds.has(one)));
  return [...new Map(found.map((fact) => [fact.id, fact])).values()];
}
