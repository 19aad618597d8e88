import { compareScopes } from '../../facts/compare/scope';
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
import { branchOfTurn } from '../../store/session-branches';
import { hostSessionId } from '../../store/turn';
import { latestUserTurnTime } from '../../store/turns';

const LATER_TURNS = 30;
const QUERY_CHARACTERS = 300;

/**
 * Returns a function that applies to a newly imported fact what the user said or did after its date, such as "that's
 * done" or a `forge forget` of the same words. Call it inside the write that added the fact.
 */
export function makeLateFactUpdater(db: Database): (id: string, change: string) => void {
  const retired = listFacts(db, { all: true }).filter(({ status, removed }) => status !== 'active' && !removed);
  const retiredByText = new Map(retired.map((fact) => [keepLettersAndDigits(fact.text), fact]));
  const lastSpoken = latestUserTurnTime(db);
  return (id, change) => {
    const fact = factById(db, id);
    if (fact?.status !== 'active') return;
    const retiredFact = retiredByText.get(keepLettersAndDigits(fact.text));
    if (retiredFact && compareScopes(retiredFact, fact) === 'same' && retiredFact.updatedAt > fact.source.at)
      copyRetirement(db, fact, retiredFact, change);
    else if (fact.source.at < lastSpoken) applyLaterTurns(db, fact);
  };
}

function copyRetirement(db: Database, { id: subject }: Fact, retiredFact: Fact, change: string): void {
  const { status, state, supersededBy: by, updatedAt } = retiredFact;
  if (status === 'forgotten') appendEvents(db, change, updatedAt, [{ type: 'forgotten', subject }]);
  else if (state && status === 'resolved') appendEvents(db, change, updatedAt, [{ type: 'moved', subject, state }]);
  else appendEvents(db, change, updatedAt, [{ type: status === 'resolved' ? 'settled' : 'superseded', subject, by }]);
}

function applyLaterTurns(db: Database, fact: Fact): void {
  const { topics } = parseQuery(fact.text.replace(/["`]/g, '').slice(0, QUERY_CHARACTERS));
  for (const { key, sessionId, promptId, kind, text, at } of findLaterTurnsAbout(
    db,
    topics,
    fact.source.at,
    LATER_TURNS,
  )) {
    const source = { sessionId: hostSessionId(sessionId), promptId, speaker: 'user', at } as const;
    const branch = branchOfTurn(db, key);
    const surroundings = {
      related: [fact],
      justSaid: [],
      branch,
      source,
      newId: createIdMaker(db, `${key}\n${fact.id}`),
    };
    const { signals } = extractFromTurn({ text, at, isAnswer: kind === 'answer', agentSaid: undefined, branch });
    const drafts = signals.map((signal) => planSignal(signal, surroundings).drafts).find(({ length }) => length > 0);
    if (!drafts) continue;
    appendEvents(db, key, at, drafts);
    return;
  }
}
