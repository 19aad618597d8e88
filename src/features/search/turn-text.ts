import { listCitations } from '../../facts/tables/events';
import { factById } from '../../facts/tables/facts';
import { listForgottenQuotes } from '../../facts/tables/matches';
import type { Database } from '../../store/database';
import { speakerOf, type Turn } from '../../store/turn';

// A shorter quote, such as "yes", stands in many turns that have nothing to do with it.
const MIN_ECHO_CHARACTERS = 12;

interface Review {
  /** Less the sentences behind forgotten facts. */
  text: string;
  isCut: boolean;
  outdated: boolean;
}

/** Makes a function that sets a turn against what has become of its facts. */
export function turnReviewer(db: Database): (turn: Turn) => Review {
  let echoes: string[] | undefined;
  return (turn) => {
    if (speakerOf(turn.kind) === 'agent') {
      echoes ??= listForgottenQuotes(db).filter(({ length }) => length >= MIN_ECHO_CHARACTERS);
      return { ...without(turn.text, echoes), outdated: false };
    }
    const past = listCitations(db, [turn.key]).filter(({ holds }) => !holds);
    const forgotten = past.filter(({ id }) => factById(db, id)?.status === 'forgotten').map(({ quote }) => quote);
    const rest = without(turn.text, forgotten);
    // A quote that could not be cut, since the turn words it differently, is at least marked.
    const isGone = (quote: string) => forgotten.includes(quote) && turn.text.includes(quote);
    return { ...rest, outdated: past.some(({ quote }) => !isGone(quote)) };
  };
}

function without(whole: string, quotes: string[]): Omit<Review, 'outdated'> {
  const text = quotes.reduce((rest, quote) => rest.replaceAll(quote, '…'), whole);
  return { text, isCut: text !== whole };
}
