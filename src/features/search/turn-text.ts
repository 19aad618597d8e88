import { parseNotes } from '../../facts/notes/parse';
import { listCitations } from '../../facts/tables/events';
import { factById } from '../../facts/tables/facts';
import { isNoteSuperseded, listForgottenWordings } from '../../facts/tables/matches';
import type { Database } from '../../store/database';
import { speakerOf, type Turn } from '../../store/turn';

// A shorter quote, such as "yes", occurs in many turns that have nothing to do with it.
const MIN_QUOTE_CHARACTERS = 12;

interface FilteredTurn {
  /** The turn's text, without the sentences that forgotten facts quote. */
  text: string;
  isCut: boolean;
  outdated: boolean;
}

/** Makes a function that cuts forgotten facts out of a turn, and tells whether a fact from it no longer holds. */
export function createTurnFilter(db: Database): (turn: Turn) => FilteredTurn {
  let forgottenQuotes: string[] | undefined;
  return (turn) => {
    if (speakerOf(turn.kind) === 'agent') {
      forgottenQuotes ??= listForgottenWordings(db).filter(({ length }) => length >= MIN_QUOTE_CHARACTERS);
      return { ...cutQuotes(turn.text, forgottenQuotes), outdated: hasOutdatedNote(db, turn) };
    }
    const past = listCitations(db, [turn.key]).filter(({ holds }) => !holds);
    const forgotten = past.filter(({ id }) => factById(db, id)?.status === 'forgotten').map(({ quote }) => quote);
    const rest = cutQuotes(turn.text, forgotten);
    // A quote that could not be cut, since the turn words it differently, is at least marked.
    const isGone = (quote: string) => forgotten.includes(quote) && turn.text.includes(quote);
    return { ...rest, outdated: past.some(({ quote }) => !isGone(quote)) };
  };
}

/** Whether a reply holds a note whose fact has been replaced since. */
function hasOutdatedNote(db: Database, { sessionId, text }: Turn): boolean {
  if (sessionId === null || !/noted/i.test(text)) return false;
  return parseNotes(text).some((note) => note.kind !== 'done' && isNoteSuperseded(db, sessionId, note.text));
}

function cutQuotes(whole: string, quotes: string[]): Omit<FilteredTurn, 'outdated'> {
  const text = quotes.reduce((rest, quote) => rest.replaceAll(quote, '…'), whole);
  return { text, isCut: text !== whole };
}
