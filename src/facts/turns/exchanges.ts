// Reads the user's stored turns together with the agent's messages that they answer, without retired sentences.

import { toOneLine } from '../../lib/text/controls';
import { shorten, takeEnd } from '../../lib/text/display';
import { keepLettersAndDigits, makePhrasePattern } from '../../lib/text/terms';
import type { Database } from '../../store/database';
import type { Turn } from '../../store/turn';
import { latestTurn, userTurnBefore } from '../../store/turns';
import { parseLastList } from '../extract/offers';
import { findOptionByLabel } from '../extract/picks';
import { buildEvidence, type Evidence } from '../notes/evidence';
import { removeNotes } from '../notes/parse';
import { type Citation, listCitations } from '../tables/events';
import { cutPastes, isShortAnswer, quoteAnsweredQuestion, readPickedLabel } from './quoting';

/** A turn that may not be stored or ranked yet. */
export type NewTurn = Omit<Turn, 'highlights'>;

const QUESTION_CHARACTERS = 200;
const LIST_CHARACTERS = 3000;
const MAX_QUESTIONS_BEFORE_PICK = 3;
const INQUIRY = /[?？]|^\W*(?:wh(?:at|y|ich)|how|is|are|does|would|explain|compare|tell me)\b/i;
// "2" may answer a question of the agent's own, and then it picks nothing from an earlier list.
const ASKS_FOR_OWN_ANSWER =
  /\b(?:or|how (?:many|much|long|often)|(?:what|which) (?!one|option|do|would|of)\w+)\b[^.?\n]*\?\W*$/i;

/** The text of the agent's message that a turn answers. `previous` is the user's turn before it. */
export function findAnsweredMessage(db: Database, turn: NewTurn, previous: Turn | undefined): string | undefined {
  const message = findListPickedFrom(db, turn, previous) ?? findMessageBefore(db, turn, previous);
  return message && removeNotes(message.text);
}

/** The reply whose option a turn such as "go with 2" picks. The user may have asked about the options in between. */
export function findListPickedFrom(db: Database, pick: NewTurn, previous: Turn | undefined): Turn | undefined {
  const label = pick.kind === 'prompt' && readPickedLabel(pick.text);
  let [turn, before] = [pick, previous];
  for (let questions = 0; label && questions <= MAX_QUESTIONS_BEFORE_PICK; questions++) {
    const message = findMessageBefore(db, turn, before);
    const text = takeEnd(removeNotes(message?.text ?? ''), LIST_CHARACTERS).replaceAll('**', '');
    if (findOptionByLabel(label, parseLastList(text).items)) return message;
    if (!before || !INQUIRY.test(before.text) || (questions === 0 && ASKS_FOR_OWN_ANSWER.test(takeEnd(text, 300))))
      break;
    [turn, before] = [before, userTurnBefore(db, before)];
  }
  return undefined;
}

/** The agent's last message before a turn, unless the user's `previous` turn has already answered it. */
function findMessageBefore(db: Database, { sessionId, kind, at }: NewTurn, previous: Turn | undefined) {
  const message =
    kind === 'feedback' ? undefined : latestTurn(db, sessionId, [kind === 'answer' ? 'question' : 'reply'], at);
  return message && (!previous || message.at >= previous.at) ? message : undefined;
}

export function citationsOf(db: Database, turns: Turn[]): Citation[] {
  const keys = turns.map(({ key }) => key);
  return listCitations(db, keys);
}

/** Each turn's text by its key, with "…" for every sentence behind a superseded, edited or forgotten fact. */
function cutRetiredSentences(turns: Turn[], citations: Citation[]): Map<string, string> {
  const texts = new Map(turns.map(({ key, text }) => [key, text]));
  for (const { turn, quote, holds } of citations) {
    if (!holds && quote.trim()) texts.set(turn, texts.get(turn)?.split(makePhrasePattern(quote)).join('…') ?? '');
  }
  return texts;
}

export function gatherEvidence(db: Database, turns: Turn[]): Evidence[] {
  const texts = cutRetiredSentences(turns, citationsOf(db, turns));
  return turns.map((turn) =>
    buildEvidence(turn, findAnsweredMessage(db, turn, userTurnBefore(db, turn)), texts.get(turn.key)),
  );
}

/** Undefined for a turn of which nothing is left to quote. */
export function quoteTurns(
  db: Database,
  turns: Turn[],
  citations = citationsOf(db, turns),
): (QuotedTurn | undefined)[] {
  const texts = cutRetiredSentences(turns, citations);
  return turns.map((turn) => {
    const text = cutPastes(texts.get(turn.key) ?? '');
    if (/^\/forge\b/.test(text) || (text.includes('…') && keepLettersAndDigits(text) === '') || !text) return undefined;
    const score = Math.max(0, ...turn.highlights.map(([, , value]) => value));
    return { text, question: findQuestionFor(db, turn, text), score, at: turn.at };
  });
}

function findQuestionFor(db: Database, turn: Turn, text: string): string | undefined {
  if (turn.kind !== 'answer' && !isShortAnswer(text)) return undefined;
  const agentSaid = findAnsweredMessage(db, turn, userTurnBefore(db, turn));
  if (!agentSaid) return undefined;
  return turn.kind === 'answer'
    ? shorten(toOneLine(agentSaid), QUESTION_CHARACTERS)
    : quoteAnsweredQuestion(text, agentSaid);
}

/** One turn of the user's, on one line, with its pastes and its retired sentences cut. */
export interface QuotedTurn {
  text: string;
  /** The agent's question, if the turn is a short answer to it. */
  question: string | undefined;
  /** How likely it is to hold something lasting, from 0 to 1. */
  score: number;
  at: string;
}
