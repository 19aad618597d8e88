import type { Draft, MemoryEvent } from '../../facts/events';
import type { Fact } from '../../facts/facts';
import { stampChange } from '../../facts/ids';
import { allEvents, appendEvents, rebuildViews } from '../../facts/tables/events';
import { factById, factsReplacedBy } from '../../facts/tables/facts';
import { eraseNote, loggedNotes } from '../../facts/tables/notes';
import {
  eraseEventsAbout,
  erasePath,
  eraseQuotesOf,
  eraseTurn,
  oweScrub,
  shortenTurn,
} from '../../facts/tables/purges';
import { rewriteEvents } from '../../facts/tables/rewrite';
import { resetSharing } from '../../facts/tables/sharing';
import { listAlteredWorklists, rewriteWorklist, saveWorklist } from '../../facts/tables/worklists';
import { extractTerms, measureCoverage } from '../../lib/text/terms';
import { ERASED_MARK } from '../../lib/text/wordings';
import type { Database } from '../../store/database';
import { reindexTurns } from '../../store/search-index';
import { allEdits, allPlanFiles } from '../../store/sessions';
import type { Project } from '../../workspace/open';
import { deletePass, listCopiedTexts, listPasses } from '../skills/applying/pass-table';
import { eraseFiles } from './files';
import type { PurgePlan } from './plan';

type Erasure = Pick<PurgePlan, 'facts' | 'turns' | 'cut' | 'files'>;

/** Carries out a purge plan, inside a write. Returns how many things changed, and the facts that hold again. */
export function erasePlanned(project: Project, plan: Erasure): { changes: number; restored: Fact[] } {
  const { db } = project;
  // Zeroes what is deleted, in case the process dies before the file is rewritten.
  db.exec('PRAGMA secure_delete = ON');
  oweScrub(db);
  const { change, at } = stampChange();
  const succession = plan.facts.flatMap((fact) => planPredecessors(db, fact, plan.facts));
  const changes =
    eraseFromLog(db, plan) + eraseNotes(db, plan) + eraseFileHistory(db, plan) + eraseFromWorklists(db, plan);
  appendEvents(db, change, at, succession);
  resetSharing(db);
  // Before the commit: once a fact is gone, a second purge could no longer find its file.
  eraseFiles(project, plan.files.own);
  rebuildViews(db);
  reindexTurns(db);
  const restored = succession.flatMap(({ type, subject }) => (type === 'restored' && factById(db, subject)) || []);
  return { changes, restored };
}

/** What an erased fact had replaced holds again, or gives way to whatever has replaced the erased one since. */
function planPredecessors(db: Database, fact: Fact, erased: Fact[]): Draft[] {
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

function eraseFromLog(db: Database, { facts, turns, cut }: Erasure): number {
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

function eraseNotes(db: Database, { facts, turns, cut }: Erasure): number {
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

/** A note on an erased fact may say the same in other words, so it goes whole. */
function eraseFromWorklists(db: Database, { facts, cut }: Erasure): number {
  const isErased = (id: string) => facts.some((fact) => fact.id === id);
  const altered = listAlteredWorklists(db, (list) => {
    const items = list.items.map((item) =>
      isErased(item.id) ? { id: item.id, seen: {}, handledAt: item.handledAt } : item,
    );
    return rewriteWorklist({ ...list, items }, (text) => text && (cut(text) || ERASED_MARK));
  });
  for (const list of altered) saveWorklist(db, list);
  return altered.length;
}

/** Erases the paths of edited files and plans, and the file copies kept for `forge distill --undo`, that hold the words. */
function eraseFileHistory(db: Database, { cut }: Erasure): number {
  const holds = (text: string) => cut(text) !== text;
  const edits = [...allEdits(db), ...allPlanFiles(db)].filter(({ path }) => holds(path));
  for (const { path } of edits) erasePath(db, path);
  const passes = listPasses(db).filter((pass) => listCopiedTexts(pass).some(holds));
  for (const { seq } of passes) deletePass(db, seq);
  return edits.length + passes.length;
}
