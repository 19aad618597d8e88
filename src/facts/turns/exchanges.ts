// Reads the user's stored turns together with the agent's messages that they answer, without retired sentences.

import { toOneLine } from '../../lib/text/controls';
import { shorten } from '../../lib/text/display';
import { keepLettersAndDigits, makePhrasePattern } from '../../lib/text/terms';
import type { Database } from '../../store/database';
import type { Turn } from '../../store/turn';
import { latestTurn, userTurnBefore } from '../../store/turns';
import { buildEvidence, type Evidence } from '../notes/evidence';
import { removeNotes } from '../notes/parse';
import { listCitations } from '../tables/events';
import { cutPastes, isShortAnswer, quoteAnsweredQuestion } from './quoting';

const QUESTION_CHARACTERS = 200;

/** The agent's message that a turn answers, unless the user's `previous` turn has already answered it. */
export function findAnsweredMessage(
  db: Database,
  { sessionId, kind, at }: Omit<Turn, 'highlights'>,
  previous: Turn | undefined,
): string | undefined {
  const asked =
    kind === 'feedback' ? undefined : latestTurn(db, sessionId, [kind === 'answer' ? 'question' : 'reply'], at);
  return asked && (!previous || asked.at >= previous.at) ? removeNotes(asked.text) : undefined;
}

/** Each turn's text by its key, with "…" for every sentence behind a superseded, edited or forgotten fact. */
function cutRetiredSentences(db: Database, turns: Turn[]): Map<string, string> {
  const texts = new Map(turns.map(({ key, text }) => [key, text]));
  for (const { turn, quote, holds } of listCitations(db, [...texts.keys()])) {
    if (!holds && quote.trim()) texts.set(turn, texts.get(turn)?.split(makePhrasePattern(quote)).join('…') ?? '');
  }
  return texts;
}

export function gatherEvidence(db: Database, turns: Turn[]): Evidence[] {
  const texts = cutRetiredSentences(db, turns);
  return turns.map((turn) =>
    buildEvidence(turn, findAnsweredMessage(db, turn, userTurnBefore(db, turn)), texts.get(turn.key)),
  );
}

/** Undefined for a turn of which nothing is left to quote. */
export function quoteTurns(db: Database, turns: Turn[]): (QuotedTurn | undefined)[] {
  const texts = cutRetiredSentences(db, turns);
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
