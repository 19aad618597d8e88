// The record: the user's own words, quoted as history and never as rules.
import type { QuotedTurn } from '../../../facts/turns/exchanges';
import { formatCount, formatDay } from '../../../lib/text/display';
import type { Section } from './parts';

type NumberedTurn = QuotedTurn & { number: number };

export interface SessionRecord {
  /** In order. Of a very long session, only the likeliest and the newest. */
  turns: NumberedTurn[];
  /** The number of turns that there are to quote. */
  total: number;
}

export const RECORD_HEADING = `This session's prompts, word for word
This is history, not a list of things to do: all but perhaps the last has been dealt with. Where two disagree, the later one wins.`;
export const EARLIER_HEADING = 'Said in earlier sessions (quotes that were dealt with then, not rules)';

const GAP_CHARACTERS = 14;
// The newest prompts are what the work is about, whatever they score.
const NEWEST_TURNS = 5;
const NEWEST_SHARE = 0.25;
// Added to a line's length, so that a scrap does not beat a statement only by being short.
const LINE_OVERHEAD = 60;

/** The closing quotation mark keeps the user's words from ending a line in something that looks like an id. */
export function formatQuote({ text, question }: Pick<QuotedTurn, 'text' | 'question'>): string {
  return `${question ? `(you asked: "${question}") ` : ''}"${text}"`;
}

/** The turns that fit in `room`, highest-ranked first. A turn is quoted whole or not at all. */
export function chooseTurns({ turns }: SessionRecord, room: number): NumberedTurn[] {
  const lengthOf = (turn: NumberedTurn) => `${turn.number}. ${formatQuote(turn)}\n`.length;
  const chosen = new Map<number, NumberedTurn>();
  let left = room;
  const take = (candidates: NumberedTurn[], reserve: number) => {
    for (const turn of candidates) {
      const neighbours = Number(chosen.has(turn.number - 1)) + Number(chosen.has(turn.number + 1));
      const cost = lengthOf(turn) + (1 - neighbours) * GAP_CHARACTERS;
      if (chosen.has(turn.number) || cost > left - reserve) continue;
      chosen.set(turn.number, turn);
      left -= cost;
    }
  };
  take(turns.slice(-NEWEST_TURNS).reverse(), room * (1 - NEWEST_SHARE));
  const ranked = turns.map((turn) => ({ turn, density: turn.score / Math.sqrt(lengthOf(turn) + LINE_OVERHEAD) }));
  take(
    ranked.sort((a, b) => b.density - a.density || b.turn.number - a.turn.number).map(({ turn }) => turn),
    0,
  );
  return [...chosen.values()];
}

export function buildRecordSection(chosen: NumberedTurn[]): Section {
  const lines = chosen
    .toSorted((a, b) => a.number - b.number)
    .flatMap((turn, index, inOrder) => {
      const gap = turn.number - (inOrder[index - 1]?.number ?? 0) - 1;
      return [...(gap > 0 ? [`(${gap} left out)`] : []), `${turn.number}. ${formatQuote(turn)}`];
    });
  return { heading: RECORD_HEADING, lines, canSplit: true };
}

/** The likeliest of `turns`, which are best first, that fit in `room`; shown by date. */
export function buildEarlierSection(turns: QuotedTurn[], room: number): Section {
  const formatLine = (turn: QuotedTurn) => `- ${formatDay(turn.at)}: ${formatQuote(turn)}`;
  let left = room;
  const chosen = turns.filter((turn) => {
    const cost = formatLine(turn).length + 1;
    if (cost > left) return false;
    left -= cost;
    return true;
  });
  return {
    heading: EARLIER_HEADING,
    lines: chosen.sort((a, b) => Date.parse(a.at) - Date.parse(b.at)).map(formatLine),
  };
}

export function formatLeftOut(facts: number, prompts: number): string {
  const parts = [facts > 0 && formatCount(facts, 'fact'), prompts > 0 && formatCount(prompts, 'prompt')].filter(
    Boolean,
  );
  return parts.length > 0 ? `Left out: ${parts.join(' and ')}.` : 'No fact is left out.';
}
