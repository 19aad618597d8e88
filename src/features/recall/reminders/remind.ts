import { makeLookupKeys } from '../../../facts/compare/lookup-keys';
import { listNamedPaths } from '../../../facts/extract/limit-phrases';
import { holdsOnBranch } from '../../../facts/facts';
import { findFactsInForce } from '../../../facts/in-force';
import { factById } from '../../../facts/tables/facts';
import { markReminded, remindersGiven, shownIn } from '../../../facts/tables/shown';
import { activeTensions } from '../../../facts/tables/tensions';
import type { StoredTurn } from '../../../facts/turns/store-turn';
import type { Database } from '../../../store/database';
import { sessionById } from '../../../store/sessions';
import { chooseReminders, formatReminders, REMINDERS_PER_SESSION } from './choose';

const CANDIDATES = 5;

/** The reminders that go with this prompt, which are then marked as given. Call inside the write that stored it. */
export function takeReminders(db: Database, sessionId: string, { extraction, drafts }: StoredTurn): string {
  if (!extraction) return '';
  const { sentences } = extraction;
  const subjectsOf = (...types: string[]) =>
    drafts.filter(({ type }) => types.includes(type)).map(({ subject }) => subject);
  const stated = subjectsOf('added', 'repeated');
  const branch = sessionById(db, sessionId)?.branch ?? null;
  const paths = sentences.flatMap(({ text }) => listNamedPaths(text)).map((path) => path.replace(/^\.\//, ''));
  const standing = findFactsInForce(db, makeLookupKeys(sentences), CANDIDATES + stated.length, { branch, paths });
  const justReplaced = subjectsOf('superseded').flatMap((id) => factById(db, id) ?? []);
  const facts = [...standing.filter(({ id }) => !stated.includes(id)), ...justReplaced];
  const blocking = activeTensions(db, 'blocking', 3).filter((tension) =>
    tension.facts.every((fact) => holdsOnBranch(fact, branch)),
  );
  if (facts.length + blocking.length === 0) return '';

  const ids = [...facts, ...blocking].map(({ id }) => id);
  const reminders = chooseReminders({
    sessionId,
    sentences,
    facts,
    blocking,
    shown: shownIn(db, sessionId, ids),
    budget: REMINDERS_PER_SESSION - remindersGiven(db, sessionId),
  });
  const remindedIds = reminders.flatMap((reminder) => reminder.ids);
  if (remindedIds.length > 0) markReminded(db, sessionId, remindedIds);
  return formatReminders(reminders);
}
