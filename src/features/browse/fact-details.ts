import { describeEventType, type MemoryEvent, quoteOf } from '../../facts/events';
import { stripControls, toOneLine } from '../../lib/text/controls';
import { shorten, takeEnd } from '../../lib/text/display';
import { makePhrasePattern } from '../../lib/text/terms';
import { speakerOf, type Turn } from '../../store/turn';
import { latestTurn, turnByKey } from '../../store/turns';
import type { Project } from '../../workspace/open';
import { toShownFact } from './pages';
import { listTurnsBeside } from './queries';
import { type Provenance, readProvenance } from './read';
import type { FactDetails, TurnExcerpt } from './shapes';

const TURNS_EACH_SIDE = 2;
const CONTEXT_CHARACTERS = 320;

/** Where a fact came from, and what has happened to it since. */
export function readFactDetails(project: Project, id: string): FactDetails {
  const found = readProvenance(project, id);
  return {
    fact: toShownFact(found.fact),
    conversation: readConversationAround(project, found),
    history: found.history.map(toHistoryEntry),
    replaces: found.replaces.map(toShownFact),
    replacedBy: found.replacedBy && toShownFact(found.replacedBy),
  };
}

function toHistoryEntry(event: MemoryEvent): FactDetails['history'][number] {
  const words = 'amendment' in event && event.type !== 'repeated' ? event.amendment?.text : quoteOf(event);
  const what = describeEventType(event) + (event.model ? ` by ${toOneLine(event.model)}` : '');
  return { what, at: event.at, words: words && shorten(toOneLine(words), CONTEXT_CHARACTERS) };
}

function readConversationAround({ db }: Project, { fact, history }: Provenance): TurnExcerpt[] {
  const { sessionId, at } = fact.source;
  const sourceTurn = turnByKey(db, history[0]?.turn ?? history[0]?.change ?? '');
  // A fact from a model or an MCP call is not linked to a turn, so the user's latest turn before it stands in.
  const turn = sourceTurn ?? (sessionId ? latestTurn(db, sessionId, ['prompt', 'feedback', 'answer'], at) : undefined);
  if (!turn) return [];
  return [
    ...listTurnsBeside(db, turn, 'before', TURNS_EACH_SIDE).map((other) => toExcerpt(other, keepEnd)),
    toExcerptAroundQuote(turn, fact.quote),
    ...listTurnsBeside(db, turn, 'after', TURNS_EACH_SIDE).map((other) => toExcerpt(other, keepStart)),
  ];
}

function toExcerpt({ kind, at, text }: Turn, cut: (text: string) => string): TurnExcerpt {
  return { speaker: speakerOf(kind), kind, at, text: cut(stripControls(text).replace(/\n\s*\n/g, '\n')) };
}

function toExcerptAroundQuote(turn: Turn, quote: string): TurnExcerpt {
  const whole = toExcerpt(turn, (text) => text);
  // A quote may be spaced differently from its turn.
  const match = makePhrasePattern(toOneLine(quote)).exec(whole.text);
  if (!match) return toExcerpt(turn, keepStart);
  const before = keepEnd(whole.text.slice(0, match.index));
  const after = keepStart(whole.text.slice(match.index + match[0].length));
  return { ...whole, text: before + match[0] + after, quote: [before.length, before.length + match[0].length] };
}

function keepStart(text: string): string {
  return shorten(text, CONTEXT_CHARACTERS);
}

function keepEnd(text: string): string {
  if (text.length <= CONTEXT_CHARACTERS) return text;
  return `…${takeEnd(text, CONTEXT_CHARACTERS).replace(/^\S{0,40}\s+/, '')}`;
}
