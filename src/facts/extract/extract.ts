import type { Sentence } from '../../lib/language/sentence';
import type { Proposal } from '../compare/reconcile';
import type { Signal } from '../compare/signals';
import { type ResolvedAnswer, readDirectAnswer, resolveAnswers } from './answers';
import { classifyChange } from './forms';
import { toScope } from './limits';
import { type LimitedPassage, type Passage, readPassages } from './passages';
import { scorePrompt } from './scorer';
import { isSelfContained } from './self-contained';
import { findSignals } from './signals';
import { buildStatement } from './statement';

export interface UserTurn {
  text: string;
  at: string;
  /** It answers a question that the agent put through its question tool. */
  isAnswer: boolean;
  /** The agent's message that it follows. */
  agentSaid: string | undefined;
  /** The branch that it was said on. */
  branch?: string | null;
}

export interface Extraction {
  sentences: Sentence[];
  proposals: Proposal[];
  signals: Signal[];
  /** How likely the turn is to hold something lasting, from 0 to 1. It is used only to rank turns for the record. */
  score: number;
}

const MAX_SIGNALS = 12;
// A longer prompt is usually a specification or a paste, whose "always" and "never" are about one piece of work.
const MAX_SENTENCES = 12;

/** Reads the outright forms in one turn of the user's, with no model and no knowledge of the stored facts. */
export function extractFromTurn(turn: UserTurn): Extraction {
  const { branch = null } = turn;
  const { asTyped, limited: passages } = readPassages(turn.text, branch);
  const readScope = ({ limits, sentence }: LimitedPassage) => toScope({ ...limits, text: sentence.text }, branch);
  const answers = readAnswers(passages, turn);
  const isDocument = passages.length > MAX_SENTENCES;
  const proposals = passages.flatMap((passage, index): Proposal[] => {
    const { sentence, quote } = passage;
    const answer = answers.find((resolved) => resolved.passage === passage);
    const kind = passage.kind ?? classifyChange(sentence);
    const scope = !passage.withdraws && (kind || answer) && readScope(passage);
    if (!scope) return [];
    const before = passages[index - 1];
    const follows = before !== undefined && before.kind !== 'decision' && before.sentence.length < 10;
    const manner = {
      reverses: speaksOfChange(sentence) || (follows && speaksOfChange(before.sentence)),
      final: sentence.has('finality'),
      ...scope,
    };
    const answered = answer ? [{ ...buildStatement(answer.kind, answer.wording, quote, turn.at), ...manner }] : [];
    if (!kind || (answer && !answer.alongside) || !isSelfContained(sentence, kind)) return answered;
    const needsStoredFact = !passage.kind || (isDocument && !isAddressedToMemory(sentence));
    return [...answered, { ...buildStatement(kind, sentence.text, quote, turn.at), ...manner, needsStoredFact }];
  });
  const signals = passages.flatMap((passage) =>
    findSignals(passage).flatMap((signal) => {
      const scope = signal.type === 'done' ? {} : readScope(passage);
      return scope ? { ...signal, appliesTo: scope.appliesTo } : [];
    }),
  );
  return {
    sentences: asTyped.map(({ sentence }) => sentence),
    proposals,
    signals: signals.slice(0, MAX_SIGNALS),
    score: scorePrompt(turn.text, asTyped),
  };
}

function readAnswers(passages: Passage[], { agentSaid, isAnswer }: UserTurn): ResolvedAnswer[] {
  const [passage] = passages;
  if (!agentSaid || !passage) return [];
  if (!isAnswer) return resolveAnswers(passages, agentSaid);
  const speaksForItself = passage.kind && passage.sentence.length > 6;
  const reading = speaksForItself ? undefined : readDirectAnswer(agentSaid, passage.sentence);
  return reading ? [{ passage, ...reading }] : [];
}

function isAddressedToMemory(sentence: Sentence): boolean {
  return sentence.has('henceforth', 'remember');
}

export function speaksOfChange(sentence: Sentence): boolean {
  return (
    sentence.has('reversal') ||
    sentence.frames.some(({ action }) => action === 'switch' || action === 'replace' || action === 'drop')
  );
}
