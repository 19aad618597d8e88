// Puts facts and turns in one order. BM25 compares only the rows of one index, so it counts for little here.

import type { Fact } from '../../facts/facts';
import type { Closeness } from '../../facts/tables/matches';
import type { Query, Topic } from '../../lib/search/query';
import type { Hit } from './hit';

/** A hit, and what was noticed on the way to it. */
export interface Candidate {
  hit: Hit;
  /** From 0 to 1, among the matches of the same closeness. */
  relevance: number;
  /** It has the query's words side by side, in the query's order. */
  hasPhrase?: boolean;
  /** It has each word as it was typed, and not only another form of it. */
  hasSpelling?: boolean;
  /** For a question that asks why: it has one of the `REASON_WORDS`, or is among the first to mention the subject. */
  givesReason?: boolean;
  isFirstMention?: boolean;
  /** The turn is a question of the user's. An unanswered one is most often the very question behind this search. */
  question?: 'answered' | 'unanswered';
  /** The query asks for the facts of its kind, such as the rules. */
  isOfAskedKind?: boolean;
}

export const REASON_WORDS: Topic = {
  phrases:
    'because,reason,recommend,suggest,propose,option,go with,instead of,rather than,trade off,tradeoff,downside,chose,weil,parce que,porque,потому'.split(
      ',',
    ),
  related: [],
  isTechnical: false,
};

const CLOSENESS_POINTS: Record<Closeness, number> = { exact: 3, related: 2, partial: 0 };
const QUESTION_POINTS = { answered: -0.3, unanswered: -5 };
const POINTS = {
  relevance: 0.5,
  phrase: 1.2,
  spelling: 0.2,
  reason: 0.5,
  firstMention: 0.4,
  askedKind: 5,
  activeFact: 1,
  pastFact: 0.3,
  outdatedTurn: -0.8,
  // A summary repeats what other turns say in full.
  summary: -0.4,
};
// Each further fact, or turn, loses this much, so that many of one sort do not bury the best of the other.
const POINTS_PER_PLACE = 0.2;
const MAX_PLACE_POINTS = 1.8;

/** Best first. A question that `asksWhy` is about the past, so what was replaced answers it as well as what holds. */
export function rankCandidates(candidates: Candidate[], { asksWhy }: Query): Hit[] {
  const scored = candidates.map((candidate) => ({ hit: candidate.hit, score: scoreCandidate(candidate, asksWhy) }));
  const facts = scored.filter(({ hit }) => hit.type === 'fact');
  // Otherwise a fact never comes before the one that replaced it.
  for (const past of asksWhy ? [] : facts) {
    const successor = facts.find(({ hit }) => hit.id === (past.hit as Fact).supersededBy);
    if (successor) successor.score = Math.max(successor.score, past.score + 0.01);
  }
  return [facts, scored.filter(({ hit }) => hit.type === 'turn')]
    .flatMap((list) =>
      list
        .sort((a, b) => b.score - a.score)
        .map(({ hit, score }, place) => ({ hit, score: score - Math.min(place * POINTS_PER_PLACE, MAX_PLACE_POINTS) })),
    )
    .sort((a, b) => b.score - a.score)
    .map(({ hit }) => hit);
}

function scoreCandidate({ hit, relevance, ...marks }: Candidate, asksWhy: boolean): number {
  const { hasPhrase, hasSpelling, givesReason, isFirstMention, isOfAskedKind, question } = marks;
  const points = [
    CLOSENESS_POINTS[hit.match],
    relevance * POINTS.relevance,
    hasPhrase && !(question && asksWhy) && POINTS.phrase,
    question && QUESTION_POINTS[question],
    hasSpelling && POINTS.spelling,
    givesReason && POINTS.reason,
    isFirstMention && POINTS.firstMention,
    isOfAskedKind && POINTS.askedKind,
    hit.type === 'fact' && ((hit.status === 'active' || asksWhy) && !hit.guess ? POINTS.activeFact : POINTS.pastFact),
    hit.type === 'turn' && hit.outdated && !asksWhy && POINTS.outdatedTurn,
    hit.kind === 'summary' && POINTS.summary,
  ];
  return points.reduce<number>((sum, value) => sum + (value || 0), 0);
}
