// The tensions that come of restoring or editing a fact.

import { reconcile } from '../../facts/compare/reconcile';
import type { Draft } from '../../facts/events';
import type { Fact } from '../../facts/facts';
import { createIdMaker } from '../../facts/ids';
import { findFactsAbout } from '../../facts/tables/facts';
import { tensionsOf } from '../../facts/tables/tensions';
import type { Database } from '../../store/database';

/** The other active facts that the fact would repeat or go against, if the user stated it now. */
export function findConflicts(db: Database, fact: Fact): { repeated: Fact | undefined; rivals: Fact[] } {
  const related = findFactsAbout(db, fact.text).filter(({ id }) => id !== fact.id);
  const source = { sessionId: null, promptId: null, speaker: 'user', at: new Date().toISOString() } as const;
  const { drafts } = reconcile(fact, { related, justSaid: [], branch: null, source, newId: () => '' });
  const rivalIds = drafts.flatMap((draft) =>
    draft.type === 'raised' ? draft.facts : draft.type === 'superseded' ? draft.subject : [],
  );
  return {
    repeated: related.find(({ id }) => drafts.some(({ type, subject }) => type === 'repeated' && subject === id)),
    rivals: related.filter(({ id }) => rivalIds.includes(id)),
  };
}

/** Raises a tension for each pair, which has the older fact first. */
export function planTensions(db: Database, pairs: [Fact, Fact][]): Draft[] {
  return pairs.flatMap(([older, newer]) => {
    // Only one tension of a pair is listed, so an earlier one is opened again.
    const earlier = tensionsOf(db, older.id).filter(({ facts }) => facts.some(({ id }) => id === newer.id));
    const ids = earlier.length > 0 ? earlier.map(({ id }) => id) : [createIdMaker(db, `${older.id} ${newer.id}`)()];
    // Reminders take the first fact of a blocking tension for the locked one.
    const facts: [string, string] = newer.commitment === 'locked' ? [newer.id, older.id] : [older.id, newer.id];
    const severity = [older, newer].some(({ commitment }) => commitment === 'locked') ? 'blocking' : 'significant';
    return ids.map((subject): Draft => ({ type: 'raised', subject, facts, severity }));
  });
}

/** Raises a tension with each fact that an edit has turned against. One that it opposed before is left as it is. */
export function planTensionsOfEdit(db: Database, before: Fact, after: Fact): Draft[] {
  const { rivals } = findConflicts(db, after);
  const earlier = rivals.length > 0 ? findConflicts(db, before).rivals.map(({ id }) => id) : [];
  const pairs = rivals.filter(({ id }) => !earlier.includes(id)).map((rival): [Fact, Fact] => [rival, after]);
  return planTensions(db, pairs);
}
