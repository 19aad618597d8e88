// Opens a fact or a turn by its id, with the turns around it.

import type { Fact } from '../../facts/facts';
import { normaliseId } from '../../facts/find';
import { type ShownTurn, toShownTurn } from '../../facts/shown-turn';
import { listCitations } from '../../facts/tables/events';
import { factById } from '../../facts/tables/facts';
import { Refusal } from '../../lib/errors';
import { toOneLine } from '../../lib/text/controls';
import { shorten, takeStart } from '../../lib/text/display';
import type { Database } from '../../store/database';
import { findSearchableTurn, readTurnSetting, type TurnSetting } from '../../store/found-turns';
import { findTurnKey } from '../../store/search-index';
import type { Turn } from '../../store/turn';
import type { Project } from '../../workspace/open';
import { listTurnsBeside } from '../browse/queries';
import { excerptAbout } from './excerpts';
import { createTurnFilter } from './turn-text';
import { type Explanation, explainFact } from './why';

/** A longer turn is opened in pages. With its neighbours, a page stays within what a client shows of a tool's result. */
const PAGE_CHARACTERS = 16_000;
// The room for each neighbour, nearest first. Options and a question about them often come before the user's pick.
const ROOM_BEFORE = [3000, 600, 1500];
const ROOM_AFTER = [1500, 600];
const FACT_TURN_CHARACTERS = 4000;
const MAX_FACTS = 10;

export type OpenedTurn = ShownTurn &
  TurnSetting & {
    /** Something that was said in it no longer holds. */
    outdated: boolean;
    /** The length of the whole text, if `text` is only a part of it. */
    wholeLength?: number;
  };

interface Neighbours {
  before: OpenedTurn[];
  after: OpenedTurn[];
}

export type Opened = Neighbours &
  /** The explanation has no proposal if that is among the turns `before`. */
  (
    | { type: 'fact'; explanation: Explanation; turn: OpenedTurn | undefined }
    /** `facts` rest on the turn. `nextOffset` opens its next page. */
    | { type: 'turn'; turn: OpenedTurn; facts: Fact[]; nextOffset?: number }
  );

/** `offset` is where in a long turn to start. */
export function openById(project: Project, id: string, offset = 0): Opened {
  const opened = findById(project, id, offset);
  if (opened) return opened;
  throw new Refusal(
    `no fact or turn of this project has the id "${shorten(toOneLine(id), 60)}"`,
    'A search shows the ids. What was purged, undone or rewound cannot be opened.',
  );
}

export function findById(project: Project, given: string, offset = 0): Opened | undefined {
  const { db } = project;
  const id = normaliseId(given);
  return db.read(() => {
    if (factById(db, id)) return openFact(project, id);
    const turn = findSearchableTurn(db, 'key', findTurnKey(db, id) ?? '');
    return turn && openTurn(db, turn, offset);
  });
}

function openFact(project: Project, id: string): Opened {
  const explanation = explainFact(project, id);
  const { turn, fact, proposal } = explanation;
  if (!turn) return { type: 'fact', explanation, turn, before: [], after: [] };
  const read = createTurnReader(project.db);
  const neighbours = readNeighbours(project.db, turn, fact.text, read);
  const isNeighbour = neighbours.before.some((one) => one.id === proposal?.id);
  return {
    type: 'fact',
    explanation: isNeighbour ? { ...explanation, proposal: undefined } : explanation,
    turn: read(turn, (text) => excerptAbout(text, fact.quote, FACT_TURN_CHARACTERS, 'start')),
    ...neighbours,
  };
}

function openTurn(db: Database, turn: Turn, offset: number): Opened {
  const read = createTurnReader(db);
  const page = read(turn, (text) => takeStart(text.slice(offset), PAGE_CHARACTERS));
  const length = page.wholeLength ?? page.text.length;
  if (offset > 0 && offset >= length)
    throw new Refusal(`the turn has only ${length} characters`, 'Give a lower offset, or none.');
  const end = offset + page.text.length;
  const cited = listCitations(db, [turn.key]).flatMap(({ id }) => factById(db, id) ?? []);
  const facts = [...new Map(cited.map((fact) => [fact.id, fact])).values()];
  return {
    type: 'turn',
    turn: page,
    facts: facts.filter(({ status }) => status !== 'forgotten').slice(0, MAX_FACTS),
    ...(end < length && { nextOffset: end }),
    ...(offset === 0 ? readNeighbours(db, turn, '', read) : { before: [], after: [] }),
  };
}

type TurnReader = (turn: Turn, cut: (text: string) => string) => OpenedTurn;

/** Its result reads a turn without the words of forgotten facts, and then cuts it to size. */
function createTurnReader(db: Database): TurnReader {
  const filterTurn = createTurnFilter(db);
  return (turn, cut) => {
    const { text: whole, outdated, isCut } = filterTurn(turn);
    const text = cut(whole);
    const shown = { ...toShownTurn(turn), ...readTurnSetting(db, turn.key), text, outdated: outdated || isCut };
    return text === whole ? shown : { ...shown, wholeLength: whole.length };
  };
}

/** A long neighbour is cut to the part about `subject`, or else to the side that is next to the turn. */
function readNeighbours(db: Database, turn: Turn, subject: string, read: TurnReader): Neighbours {
  const readSide = (nearestFirst: Turn[], rooms: number[], side: 'start' | 'end') =>
    nearestFirst.map((other, index) => read(other, (text) => excerptAbout(text, subject, rooms[index] ?? 0, side)));
  return {
    before: readSide(listTurnsBeside(db, turn, 'before', ROOM_BEFORE.length).reverse(), ROOM_BEFORE, 'end').reverse(),
    after: readSide(listTurnsBeside(db, turn, 'after', ROOM_AFTER.length), ROOM_AFTER, 'start'),
  };
}
