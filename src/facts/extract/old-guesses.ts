// Formats 1 and 2 made a fact of any sentence that scored well. Such a fact is a guess until the user confirms it.
import type { MemoryEvent } from '../events';
import { extractFromTurn } from './extract';

/** `history` is one fact's events. `isTurn` tells a change that a prompt made from one that a command made. */
export function isGuess(history: MemoryEvent[], isTurn: (change: string) => boolean): boolean {
  const [added, ...later] = history;
  if (added?.type !== 'added' || added.statement.origin || added.model || added.source.speaker !== 'user') return false;
  const { text, quote, confidence } = added.statement;
  if ((confidence === 1 && !isTurn(added.change)) || later.some((event) => confirmsGuess(event, isTurn))) return false;
  // A short answer was stored with the option that it picked, so its wording is read as well as its quote.
  const wordings = [quote, text, text.replace(/^(?:Use|Go with) /, "Let's go with ")];
  const hasForm = (wording: string) =>
    extractFromTurn({ text: wording, at: added.at, isAnswer: false, agentSaid: undefined }).proposals.some(
      ({ needsStoredFact }) => !needsStoredFact,
    );
  return !(quote.length < text.length / 2 ? wordings : wordings.slice(0, 2)).some(hasForm);
}

function confirmsGuess(event: MemoryEvent, isTurn: (change: string) => boolean): boolean {
  if (event.type === 'repeated') return event.amendment?.origin !== undefined || !isTurn(event.change);
  if (event.type === 'moved') return !isTurn(event.change);
  return ['edited', 'reworded', 'approved', 'locked', 'confirmed', 'shared'].includes(event.type);
}
