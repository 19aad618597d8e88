import { makeLookupKeys } from '../../../facts/compare/lookup-keys';
import { factById, findRelatedFacts } from '../../../facts/tables/facts';
import { markReminded, remindersGiven, shownIn } from '../../../facts/tables/shown';
import { activeTensions } from '../../../facts/tables/tensions';
import type { StoredTurn } from '../../../facts/turns/store-turn';
import type { Database } from '../../../store/database';
import { chooseReminders, formatReminders, REMINDERS_PER_SESSION } from './choose';

const CANDIDATES = 5;

/** What the model should hear along with this prompt, if anything. Call inside the write that recorded it. */
export function takeReminders(db: Database, sessionId: string, { extraction, drafts }: StoredTurn): string {
  if (!extraction) return '';
  const { sentences } = extraction;
  const subjectsOf = (...types: string[]) =>
    drafts.filter(({ type }) => types.includes(type)).map(({ subject }) => subject);
  const stated = subjectsOf('added', 'repeated');
  const standing = findRelatedFacts(db, makeLookupKeys(sentences), CANDIDATES + stated.length);
  const justReplaced = subjectsOf('superseded').flatMap((id) => factById(db, id) ?? []);
  const facts = [...standing.filter(({ id }) => !stated.includes(id)), ...justReplaced];
  const blocking = activeTensions(db, 'blocking', 3);
  if (facts.length + blocking.length === 0) return '';

  const reminders = chooseReminders({
    sessionId,
    sentences,
    facts,
    blocking,
    shown: shownIn(
      db,
      sessionId,
      [...facts, ...blocking].map(({ id }) => id),
    ),
    budget: REMINDERS_PER_SESSION - remindersGiven(db, sessionId),
  });
  if (reminders.length > 0)
    markReminded(
      db,
      sessionId,
      reminders.flatMap(({ ids }) => ids),
    );
  return formatReminders(reminders);
}
