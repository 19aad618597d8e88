import { planSignal } from '../../facts/compare/signals';
import { extractFromTurn } from '../../facts/extract/extract';
import type { Fact } from '../../facts/facts';
import { createIdMaker } from '../../facts/ids';
import { appendEvents } from '../../facts/tables/events';
import { factById, listFacts } from '../../facts/tables/facts';
import { findLaterTurnsAbout } from '../../facts/tables/matches';
import { parseQuery } from '../../lib/search/query';
import { keepLettersAndDigits } from '../../lib/text/terms';
import type { Database } from '../../store/database';
import { hostSessionId } from '../../store/turn';
import { latestUserTurnTime } from '../../store/turns';

const LATER_TURNS = 30;
const QUERY_CHARACTERS = 300;

/**
 * A fact that is imported late has missed what the user said and did since: "that's done", or a `forge forget` of the
 * same words. The returned function lets a new fact catch up. Call it inside the write that added the fact.
 */
export function makeLateFactUpdater(db: Database): (id: string, change: string) => void {
  const retired = listFacts(db, { all: true }).filter(({ status, removed }) => status !== 'active' && !removed);
  const fates = new Map(retired.map((fact) => [keepLettersAndDigits(fact.text), fact]));
  const lastSpoken = latestUserTurnTime(db);
  return (id, change) => {
    const fact = factById(db, id);
    if (fact?.status !== 'active') return;
    const twin = fates.get(keepLettersAndDigits(fact.text));
    if (twin && twin.updatedAt > fact.source.at) shareFate(db, fact, twin, change);
    else if (fact.source.at < lastSpoken) hearLaterTurns(db, fact);
  };
}

function shareFate(db: Database, { id: subject }: Fact, twin: Fact, change: string): void {
  const { status, state, supersededBy: by, updatedAt } = twin;
  if (status === 'forgotten') appendEvents(db, change, updatedAt, [{ type: 'forgotten', subject }]);
  else if (state && status === 'resolved') appendEvents(db, change, updatedAt, [{ type: 'moved', subject, state }]);
  else appendEvents(db, change, updatedAt, [{ type: status === 'resolved' ? 'settled' : 'superseded', subject, by }]);
}

function hearLaterTurns(db: Database, fact: Fact): void {
  const { topics } = parseQuery(fact.text.replace(/["`]/g, '').slice(0, QUERY_CHARACTERS));
  for (const { key, sessionId, promptId, kind, text, at } of findLaterTurnsAbout(
    db,
    topics,
    fact.source.at,
    LATER_TURNS,
  )) {
    const source = { sessionId: hostSessionId(sessionId), promptId, speaker: 'user', at } as const;
    const surroundings = { related: [fact], justSaid: [], source, newId: createIdMaker(db, `${key}\n${fact.id}`) };
    const { signals } = extractFromTurn({ text, at, isAnswer: kind === 'answer', agentSaid: undefined });
    const drafts = signals.map((signal) => planSignal(signal, surroundings).drafts).find(({ length }) => length > 0);
    if (!drafts) continue;
    appendEvents(db, key, at, drafts);
    return;
  }
}
