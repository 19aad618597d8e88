// Lets a note take the place of the fact that was made of the same words, where nothing that the user said is lost.

import { parseSentence } from '../../lib/language/sentence';
import { findCommonTerms, measureCoverage } from '../../lib/text/terms';
import type { Database } from '../../store/database';
import type { Turn } from '../../store/turn';
import { omitsPartOf, type Wording } from '../compare/omissions';
import { compareScopes, pickScope } from '../compare/scope';
import type { Draft } from '../events';
import { type Fact, isAgentsOwn, isApproved, type Kind, type Statement } from '../facts';
import { listCitations } from '../tables/events';
import { factById } from '../tables/facts';
import type { Evidence } from './evidence';
import { swapsWordOf } from './swaps';
import { stemSentences } from './words';

// A task or a question ends one day, and a rule or a decision must not end with it.
const OPEN_KINDS: Kind[] = ['task', 'exploration'];
const MAX_EXCHANGED_WORDS = 2;

/** The fact that the note is kept as, and the events that reword it. Undefined if the note is a fact of its own. */
export function planTakingPlace(
  db: Database,
  note: Statement,
  evidence: Evidence,
): { fact: Fact; drafts: Draft[] } | undefined {
  const fact = findFactFromSameWords(db, note, evidence.turn);
  if (!fact) return undefined;
  if (!losesWordsOf(fact, note, evidence)) return { fact, drafts: planRewording(fact, note) };
  // The user's wording stays, and the note stands beside it if it says more.
  const [known, typed] = [stemSentences([parseSentence(fact.text)]), stemSentences(evidence.typed)];
  const added = stemSentences([parseSentence(note.text)]).filter((word) => !known.includes(word));
  const saysMore = added.length > MAX_EXCHANGED_WORDS || findCommonTerms(added, typed).length > 0;
  return saysMore ? undefined : { fact, drafts: [] };
}

/** Whether a new wording would exchange or drop something that the user stated. A guess is not their statement. */
export function losesWordsOf(fact: Fact, wording: Wording, evidence: Evidence): boolean {
  const isAnswer = fact.kind === 'exploration' && wording.kind !== 'exploration';
  return !fact.guess && !isAnswer && (swapsWordOf(fact, wording.text, evidence) || omitsPartOf(fact, wording));
}

/** The fact that this note was already kept as, or that an outright form or a guess made of the same words. */
function findFactFromSameWords(
  db: Database,
  statement: Statement,
  { key: turnKey, at: saidAt }: Turn,
): Fact | undefined {
  const { text, quote, kind } = statement;
  const words = stemSentences([parseSentence(text)]);
  const measureLikeness = (fact: Fact) => {
    if (fact.text === text) return 3;
    const theirs = stemSentences([parseSentence(fact.text)]);
    const overlaps = fact.quote.includes(quote) || quote.includes(fact.quote);
    const isSame = overlaps ? findCommonTerms(words, theirs).length > 0 : measureCoverage(theirs, words) >= 0.6;
    return isSame && fact.origin !== 'note' ? measureCoverage(theirs, words) + Number(fact.kind === kind) / 2 : 0;
  };
  const isInOtherFolder = ({ appliesTo }: Fact) =>
    compareScopes({ appliesTo: { path: appliesTo?.path } }, { appliesTo: { path: statement.appliesTo?.path } }) ===
    'apart';
  const [best] = listCitations(db, [turnKey])
    .flatMap(({ id, holds }) => (holds && factById(db, id)) || [])
    .filter((fact) => fact.status === 'active' && !isAgentsOwn(fact) && measureLikeness(fact) > 0)
    .filter((fact) => fact.guess || fact.text === text || !OPEN_KINDS.includes(kind) || OPEN_KINDS.includes(fact.kind))
    // Words that repeat an older, wider fact must not narrow it.
    .filter(
      (fact) =>
        compareScopes(statement, fact) === 'same' ||
        (fact.source.at === saidAt && fact.origin !== 'note' && !isInOtherFolder(fact)),
    )
    .sort((a, b) => measureLikeness(b) - measureLikeness(a));
  return best;
}

/** Gives the fact the note's wording and keeps its id. Wording that the user entered, approved or shared stays. */
function planRewording(fact: Fact, { quote: _, ...fresh }: Statement): Draft[] {
  const isUsersWording = fact.origin === 'entered' || isApproved(fact) || fact.sharedIn !== undefined;
  if (isUsersWording || (fact.text === fresh.text && fact.origin === 'note')) return [];
  const { text, reason, alternatives, options, confidence, origin, overrides } = fresh;
  const wording = { text, reason, alternatives, options, confidence, origin, overrides, ...pickScope(fresh) };
  const amendment = fresh.kind === fact.kind ? wording : fresh;
  return [{ type: 'reworded', subject: fact.id, amendment }];
}
