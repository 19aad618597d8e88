import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Draft, MemoryEvent } from '../../facts/events';
import type { Fact } from '../../facts/facts';
import { stampChange } from '../../facts/ids';
import { makePurgeMarkers } from '../../facts/privacy/purge-markers';
import { allEvents, appendEvents, rebuildViews } from '../../facts/tables/events';
import { factById, factsReplacedBy } from '../../facts/tables/facts';
import { eraseNote, loggedNotes } from '../../facts/tables/notes';
import {
  eraseEdits,
  eraseEventsAbout,
  eraseQuotesOf,
  eraseTurn,
  savePurgeMarker,
  scrubDeletedBytes,
  shortenTurn,
} from '../../facts/tables/purges';
import { rewriteEvents } from '../../facts/tables/rewrite';
import { resetSharing } from '../../facts/tables/sharing';
import { Refusal } from '../../lib/errors';
import { listFileNames } from '../../lib/files/files';
import { extractTerms, measureCoverage } from '../../lib/text/terms';
import { ERASED_MARK } from '../../lib/text/wordings';
import type { Database } from '../../store/database';
import { reindexTurns } from '../../store/search-index';
import { allEdits } from '../../store/sessions';
import { nameInMemory, waitingFolders } from '../../workspace/locate';
import type { Project } from '../../workspace/open';
import { storeWaitingDeliveries } from '../capture/intake';
import { DAMAGED_PREFIX } from '../doctor/repair';
import { deletePass, listPasses } from '../skills/applying/pass-table';
import { rollBackInterruptedPasses } from '../skills/applying/passes';
import { eraseFiles } from './files';
import { type PurgePlan, planPurge } from './plan';

export interface PurgeResult extends PurgePlan {
  /** Facts that an erased one had replaced, and that hold again. */
  restored: Fact[];
  /** Files in the memory's folder that may still hold it. */
  damagedFiles: string[];
  /** False if the file could not be rewritten, or a reader kept the write-ahead log from being emptied. */
  scrubbed: boolean;
}

/** The one exception to the append-only log. `name` is a fact's id, a turn's id, or else a string. */
export function purgeMemory(project: Project, name: string, takesOffered = false): PurgeResult {
  const { db } = project;
  storeWaitingDeliveries(project);
  rollBackInterruptedPasses(project);
  // Zeroes what is deleted, in case the process dies before the file is rewritten.
  db.exec('PRAGMA secure_delete = ON');
  const erased = db.write(() => {
    const plan = planPurge(project, name, takesOffered);
    const { change, at } = stampChange();
    const succession = plan.facts.flatMap((fact) => draftsForPredecessors(db, fact, plan.facts));
    const changes = eraseFromLog(db, plan) + eraseNotes(db, plan) + eraseFileHistory(db, plan);
    if (changes + plan.files.others.length === 0) throw nothingFound(plan);
    for (const marker of makePurgeMarkers(plan, at)) savePurgeMarker(db, marker);
    appendEvents(db, change, at, succession);
    resetSharing(db);
    // Before the commit: with its fact gone, a file that a stopped purge had left would be nobody's.
    eraseFiles(project, plan.files.own);
    rebuildViews(db);
    reindexTurns(db);
    const restored = succession.flatMap(({ type, subject }) => (type === 'restored' && factById(db, subject)) || []);
    return { ...plan, restored };
  });
  // A hook that was killed while writing leaves such a file.
  for (const folder of waitingFolders(project)) {
    for (const name of listFileNames(folder)) if (name.endsWith('.tmp')) rmSync(join(folder, name), { force: true });
  }
  const damagedFiles = listFileNames(project.folder).filter((name) => name.startsWith(DAMAGED_PREFIX));
  return {
    ...erased,
    damagedFiles: damagedFiles.map((name) => nameInMemory(project, name)),
    scrubbed: scrubDeletedBytes(db),
  };
}

/** It does not repeat the string, which may be a secret. */
function nothingFound({ left }: PurgePlan): Refusal {
  const cure =
    left.facts.length + left.turns.length > 0
      ? 'It stands only inside longer words: give the whole word.'
      : '`forge list --all`, `forge log` and `forge search` show the ids.';
  return new Refusal('no fact or turn has that id or holds that string', cure);
}

/** What an erased fact had replaced holds again, or gives way to whatever has replaced the erased one since. */
function draftsForPredecessors(db: Database, fact: Fact, erased: Fact[]): Draft[] {
  const isErased = (id: string | undefined) => erased.some((other) => other.id === id);
  let last = fact;
  for (let steps = 0; steps < erased.length; steps++) last = erased.find(({ id }) => id === last.supersededBy) ?? last;
  return factsReplacedBy(db, fact.id)
    .filter(({ id, status }) => status !== 'forgotten' && !isErased(id))
    .map(({ id: subject, status }) =>
      last.status === 'active'
        ? { type: 'restored', subject }
        : { type: status === 'resolved' ? 'settled' : 'superseded', subject, by: last.supersededBy },
    );
}

/** Returns how many things it changed, as do the next two. */
function eraseFromLog(db: Database, { facts, turns, cut }: PurgePlan): number {
  const ids = facts.map(({ id }) => id);
  const isAboutErased = (event: MemoryEvent) => event.type === 'raised' && event.facts.some((id) => ids.includes(id));
  const tensions = [...allEvents(db)].filter(isAboutErased).map(({ subject }) => subject);
  for (const subject of [...ids, ...tensions]) eraseEventsAbout(db, subject);
  for (const { turn, rest } of turns) {
    if (rest) shortenTurn(db, turn.key, rest);
    else {
      eraseTurn(db, turn.key);
      eraseQuotesOf(db, turn.key);
    }
  }
  return facts.length + turns.length + rewriteEvents(db, (text) => text && (cut(text) || ERASED_MARK));
}

function eraseNotes(db: Database, { facts, turns, cut }: PurgePlan): number {
  const erased = loggedNotes(db).filter(({ turnKey, factId, text, refusal }) => {
    const onTurn = turns.find(({ turn }) => turn.key === turnKey);
    const isParaphrase = facts.some((fact) => measureCoverage(extractTerms(fact.text), extractTerms(text)) >= 0.5);
    const isRefusedEcho = onTurn && !factId && (!onTurn.rest || isParaphrase);
    const words = `${text}\n${refusal ?? ''}`;
    return isRefusedEcho || facts.some(({ id }) => id === factId) || cut(words) !== words;
  });
  for (const { key } of erased) eraseNote(db, key);
  return erased.length;
}

/** The paths of edited files, and the copies of whole files that `forge distill --undo` goes by. */
function eraseFileHistory(db: Database, { cut }: PurgePlan): number {
  const holds = (text: string) => cut(text) !== text;
  const edits = allEdits(db).filter(({ path }) => holds(path));
  for (const { path } of edits) eraseEdits(db, path);
  const passes = listPasses(db).filter(({ changes }) =>
    changes
      .flatMap(({ before, after }) => [before, after])
      .some((file) => file?.type === 'file' && holds(Buffer.from(file.bytes, 'latin1').toString())),
  );
  for (const { seq } of passes) deletePass(db, seq);
  return edits.length + passes.length;
}
