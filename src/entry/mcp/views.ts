// What a model is shown of the memory: the fields that it can act on, at a bounded size.

import { pickScope } from '../../facts/compare/scope';
import type { Fact } from '../../facts/facts';
import type { Harvested } from '../../facts/notes/harvest';
import type { Change } from '../../features/edit/change';
import { shorten } from '../../lib/text/display';

const MAX_TEXT_CHARACTERS = 400;
const MAX_LIST_CHARACTERS = 12_000;

export function toFactView(fact: Fact) {
  const { id, kind, status, commitment, strength, scope, state, priority, due, guess } = fact;
  const { speaker, author, at } = fact.source;
  const [text, reason] = [fact.text, fact.reason].map((words) => words && shorten(words, MAX_TEXT_CHARACTERS));
  const task = { state, priority, due };
  const limits = pickScope(fact);
  return {
    id,
    kind,
    text,
    status,
    commitment,
    strength,
    scope,
    ...limits,
    ...task,
    reason,
    speaker,
    author,
    at,
    guess,
  };
}

export function toTensionView({ facts, ...tension }: Change['tensions'][number]) {
  return { ...tension, facts: facts.map(toFactView) };
}

export function toChangeView({ facts, tensions }: Change) {
  const changes = takeWhileFitting(facts.map(({ event, fact }) => ({ event, ...toFactView(fact) })));
  return { changes, tensions: takeWhileFitting(tensions.map(toTensionView)) };
}

export function toReviewView(notes: Harvested[]) {
  return {
    kept: notes.flatMap(({ note, factId }) => (factId ? { id: factId, text: note.text } : [])),
    refused: notes.flatMap(({ note, factId, refusal }) => (factId ? [] : { text: note.text, reason: refusal })),
  };
}

/** The first items whose JSON fits in `characters`. */
export function takeWhileFitting<Item>(items: Item[], characters = MAX_LIST_CHARACTERS): Item[] {
  let left = characters;
  const end = items.findIndex((item) => {
    left -= JSON.stringify(item).length + 1;
    return left < 0;
  });
  return end < 0 ? items : items.slice(0, end);
}
