// A `done` note: it closes a task or a question, or withdraws a fact.

import { parseSentence, type Sentence } from '../../lib/language/sentence';
import type { Database } from '../../store/database';
import { userTurnBefore } from '../../store/turns';
import { findMatchingTask } from '../compare/signals';
import type { Draft } from '../events';
import { speaksOfChange } from '../extract/extract';
import { type Fact, isAgentsOwn, isApproved } from '../facts';
import { globalFactById } from '../global';
import { isSaidAfter } from '../history/order';
import { planRestorePredecessors } from '../history/predecessors';
import { factById, findFactsAbout } from '../tables/facts';
import { findFactsStatedBy } from '../turns/store-turn';
import { bearsOn, isObjection, NOT_ABOUT_FACT, type NoteOutcome } from './check';
import type { Evidence } from './evidence';
import type { Note } from './parse';
import { repeatsProhibition } from './polarity';

const RELATED_FACTS = 8;

/** `candidates` are the user's turns that it may rest on, newest first. */
export function planClosing(db: Database, note: Note, candidates: Evidence[]): NoteOutcome {
  const [latest] = candidates;
  const before = latest && userTurnBefore(db, latest.turn);
  const objectedTo = latest && before && isObjection(latest) ? findFactsStatedBy(db, before.key) : [];
  const fact = note.replaces ? factById(db, note.replaces) : findFactToClose(db, note, objectedTo);
  const refuse = (refusal: string) => ({ refusal, drafts: [] });
  if (!fact && note.replaces && globalFactById(note.replaces))
    return refuse(`${note.replaces} holds in all your projects`);
  if (!fact) return refuse(note.replaces ? `no fact has the id ${note.replaces}` : 'it names no fact to close');
  const subject = fact.id;
  const close = (drafts: Draft[], evidence = latest) => ({ factId: subject, turnKey: evidence?.turn.key, drafts });
  // The user's own words, such as "scratch that", may have closed it already.
  if (fact.status !== 'active') return close([]);

  const isMistake = objectedTo.some(({ id }) => id === subject);
  if (fact.kind === 'task' && !isMistake) return close([{ type: 'moved', subject, state: 'done' }]);
  if (isApproved(fact)) return refuse(`${subject} is ${fact.commitment}`);
  if (isAgentsOwn(fact) && !fact.edited) return close([{ type: 'superseded', subject }]);
  if (fact.source.author) return refuse(`${subject} is a teammate's`);
  const isAfterFact = ({ turn }: Evidence) =>
    turn.sessionId !== null && turn.sessionId === fact.source.sessionId
      ? turn.at > fact.source.at
      : turn.at !== fact.source.at && !isSaidAfter(fact.source.at, turn.at);
  const evidence = isMistake
    ? latest
    : candidates.find((candidate) => isAfterFact(candidate) && givesUpFact(candidate, fact));
  if (!evidence) return refuse(NOT_ABOUT_FACT);
  const quote = evidence.typed[0]?.text;
  if (isObjection(evidence) && (isMistake || /mistake|wrong|never (?:said|meant)/i.test(evidence.wholeText)))
    return close([{ type: 'forgotten', subject, quote }, ...planRestorePredecessors(db, subject)], evidence);
  return close([{ type: fact.kind === 'exploration' ? 'settled' : 'superseded', subject, quote }], evidence);
}

/** For a note with no id: the fact that the user has just objected to, or the task or question that it describes. */
function findFactToClose(db: Database, { text }: Note, objectedTo: Fact[]): Fact | undefined {
  if (objectedTo.length === 1) return objectedTo[0];
  const open = findFactsAbout(db, text, RELATED_FACTS).filter(({ kind }) => kind === 'task' || kind === 'exploration');
  return findMatchingTask([...objectedTo, ...open], text);
}

/** Whether the user gives the fact up. Asking about it, repeating it or using its words in an order does not count. */
function givesUpFact(evidence: Evidence, fact: Fact): boolean {
  const { typed, stance } = evidence;
  if (!bearsOn(evidence, fact)) return false;
  if (fact.kind === 'exploration' || stance === 'accepts') return true;
  const givesSomethingUp = (sentence: Sentence) =>
    speaksOfChange(sentence) || sentence.has('permission', 'cancellation', 'dismissal', 'retraction', 'correction');
  const isOrder = ({ frames }: Sentence) =>
    frames.some(({ lead, negated }) => !negated && (lead === 'command' || lead === 'request'));
  const statements = typed.filter((sentence) => !sentence.isQuestion || givesSomethingUp(sentence));
  if (statements.some(givesSomethingUp)) return true;
  const isRepeat = repeatsProhibition(typed, parseSentence(fact.text)) || typed.some(({ text }) => text === fact.text);
  return (
    !isRepeat && statements.some((sentence) => !isOrder(sentence) && bearsOn({ ...evidence, typed: [sentence] }, fact))
  );
}
