// What a model is shown of the memory: the fields that it can act on, at a bounded size.
import type { Fact } from '../../facts/facts';
import type { Harvested } from '../../facts/notes/harvest';
import type { Change } from '../../features/edit/by-user';
import type { Hit } from '../../features/search/search';
import { shorten } from '../../lib/text/display';

const TEXT_CHARACTERS = 400;
const LIST_CHARACTERS = 12_000;

export function factView(fact: Fact) {
  const { id, kind, status, commitment, strength, scope, state, priority, due, guess } = fact;
  const { speaker, author, at } = fact.source;
  const [text, reason] = [fact.text, fact.reason].map((words) => words && shorten(words, TEXT_CHARACTERS));
  return {
    id,
    kind,
    text,
    status,
    commitment,
    strength,
    scope,
    state,
    priority,
    due,
    reason,
    speaker,
    author,
    at,
    guess,
  };
}

export function tensionView({ facts, ...tension }: Change['tensions'][number]) {
  return { ...tension, facts: facts.map(factView) };
}

export function changeView({ facts, tensions }: Change) {
  const changes = bounded(facts.map(({ event, fact }) => ({ event, ...factView(fact) })));
  return { changes, tensions: bounded(tensions.map(tensionView)) };
}

export function reviewView(notes: Harvested[]) {
  return {
    kept: notes.flatMap(({ note, factId }) => (factId ? { id: factId, text: note.text } : [])),
    refused: notes.flatMap(({ note, factId, refusal }) => (factId ? [] : { text: note.text, reason: refusal })),
  };
}

export function hitView(hit: Hit) {
  const { type, kind, snippet, at, project } = hit;
  const own =
    hit.type === 'fact'
      ? { id: hit.id, status: hit.status, speaker: hit.source.speaker, author: hit.source.author, guess: hit.guess }
      : { speaker: hit.speaker, outdated: hit.outdated || undefined };
  return { type, kind, snippet, at, project, ...own };
}

/** As many of the first items as fit, as JSON. */
export function bounded<Item>(items: Item[], characters = LIST_CHARACTERS): Item[] {
  let left = characters;
  const end = items.findIndex((item) => {
    left -= JSON.stringify(item).length + 1;
    return left < 0;
  });
  return end < 0 ? items : items.slice(0, end);
}
