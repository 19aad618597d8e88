import { describeEventType, type MemoryEvent, quoteOf } from '../../facts/events';
import { shorten, stripControls, takeEnd, toOneLine } from '../../lib/text/display';
import { makePhrasePattern } from '../../lib/text/terms';
import { speakerOf, type Turn } from '../../store/turn';
import { latestTurn, turnByKey } from '../../store/turns';
import type { Project } from '../../workspace/open';
import { shownFact } from './pages';
import { turnsBeside } from './queries';
import { type Provenance, readProvenance } from './read';
import type { Passage, Story } from './shapes';

const TURNS_EACH_SIDE = 2;
const CONTEXT_CHARACTERS = 320;

/** Where a fact came from, and what has happened to it since. */
export function readFactDetails(project: Project, id: string): Story {
  const found = readProvenance(project, id);
  return {
    fact: shownFact(found.fact),
    conversation: conversationAround(project, found),
    history: found.history.map(step),
    replaces: found.replaces.map(shownFact),
    replacedBy: found.replacedBy && shownFact(found.replacedBy),
  };
}

function step(event: MemoryEvent): Story['history'][number] {
  const words = 'amendment' in event && event.type !== 'repeated' ? event.amendment?.text : quoteOf(event);
  const what = describeEventType(event) + (event.model ? ` by ${toOneLine(event.model)}` : '');
  return { what, at: event.at, words: words && shorten(toOneLine(words), CONTEXT_CHARACTERS) };
}

function conversationAround({ db }: Project, { fact, history }: Provenance): Passage[] {
  const { sessionId, at } = fact.source;
  const own = turnByKey(db, history[0]?.change ?? '');
  // What a model or an MCP call added is a change of its own, made during or after the turn.
  const turn = own ?? (sessionId ? latestTurn(db, sessionId, ['prompt', 'feedback', 'answer'], at) : undefined);
  if (!turn) return [];
  return [
    ...turnsBeside(db, turn, 'before', TURNS_EACH_SIDE).map((other) => passage(other, endOf)),
    withQuote(turn, fact.quote),
    ...turnsBeside(db, turn, 'after', TURNS_EACH_SIDE).map((other) => passage(other, startOf)),
  ];
}

function passage({ kind, at, text }: Turn, cut: (text: string) => string): Passage {
  return { speaker: speakerOf(kind), kind, at, text: cut(stripControls(text).replace(/\n\s*\n/g, '\n')) };
}

function withQuote(turn: Turn, quote: string): Passage {
  const whole = passage(turn, (text) => text);
  // A quote may be spaced differently from its turn.
  const match = makePhrasePattern(toOneLine(quote)).exec(whole.text);
  if (!match) return passage(turn, startOf);
  const before = endOf(whole.text.slice(0, match.index));
  const after = startOf(whole.text.slice(match.index + match[0].length));
  return { ...whole, text: before + match[0] + after, quote: [before.length, before.length + match[0].length] };
}

function startOf(text: string): string {
  return shorten(text, CONTEXT_CHARACTERS);
}

function endOf(text: string): string {
  if (text.length <= CONTEXT_CHARACTERS) return text;
  return `…${takeEnd(text, CONTEXT_CHARACTERS).replace(/^\S{0,40}\s+/, '')}`;
}
