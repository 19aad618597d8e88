// Hands an agent the prompts that no model has read, a batch at a time, and takes its notes back.

import type { Fact } from '../../facts/facts';
import { formatFactLine } from '../../facts/format';
import { stampChange } from '../../facts/ids';
import { checkNote } from '../../facts/notes/check';
import { cleanNotes, type Harvested, keepAndLogNote } from '../../facts/notes/harvest';
import { type Note, parseNote } from '../../facts/notes/parse';
import { REVIEW_REQUEST } from '../../facts/notes/request';
import { isStanding } from '../../facts/tables/authorship';
import { findFactsAbout } from '../../facts/tables/facts';
import { markRead } from '../../facts/tables/notes';
import { gatherEvidence, quoteTurns } from '../../facts/turns/exchanges';
import { Refusal } from '../../lib/errors';
import { formatDay, shorten } from '../../lib/text/display';
import { fingerprint } from '../../lib/text/hash';
import { END_OF_TIME } from '../../store/clock';
import type { Database } from '../../store/database';
import { readSetting, saveSetting } from '../../store/meta';
import { countUnreadTurns, listUnreadTurns } from '../../store/ranked-turns';
import type { Turn } from '../../store/turn';
import { turnByKey } from '../../store/turns';
import type { Project } from '../../workspace/open';
import { makeLateFactUpdater } from '../import/late-facts';
import { formatQuote } from '../recall/brief/record';

const BATCH = { turns: 40, characters: 14_000, turnCharacters: 4000, facts: 30 };
const MAX_REVIEW_CHARACTERS = 100_000;
const MAX_NOTES = 200;
const OPEN_BATCH_SETTING = 'review';

export interface Batch {
  /** Oldest first. */
  prompts: { number: number; at: string; text: string; question: string | undefined }[];
  /** Facts that these prompts may bear on, for `replaces`. */
  facts: Fact[];
  /** The prompts that no model has read, these included. */
  remaining: number;
}

export interface Applied {
  notes: Harvested[];
  /** The prompts that now count as read. */
  closed: number;
  remaining: number;
}

/** The batch stays the same until its notes are applied, so a review can stop and go on. */
export function openReviewBatch({ db }: Project): Batch {
  return db.write(() => {
    let turns = readOpenBatch(db);
    while (turns.length === 0 && countUnreadTurns(db) > 0) turns = chooseTurns(db);
    saveSetting(db, OPEN_BATCH_SETTING, { keys: turns.map(({ key }) => key) });
    const prompts = quoteTurns(db, turns)
      .filter((turn) => turn !== undefined)
      .map(({ at, text, question }, index) => ({
        number: index + 1,
        at,
        text: shorten(text, BATCH.turnCharacters),
        question,
      }));
    const related = prompts.flatMap(({ text }) => findFactsAbout(db, text.slice(0, 600), 2));
    const facts = [...new Map(related.filter(({ guess }) => !guess).map((fact) => [fact.id, fact])).values()];
    return { prompts, facts: facts.slice(0, BATCH.facts), remaining: countUnreadTurns(db) };
  });
}

/** The batch as an agent reads it. */
export function formatBatch({ prompts, facts }: Batch): string {
  const known =
    facts.length > 0 ? ['', '## Facts that Forge already has', ...facts.map((fact) => formatFactLine(fact, null))] : [];
  const lines = prompts.map((prompt) => `${prompt.number}. ${formatDay(prompt.at)}: ${formatQuote(prompt)}`);
  return [REVIEW_REQUEST, ...known, '', '## Prompts', ...lines].join('\n');
}

/** Checks the note lines in `text` against the open batch, and closes it. */
export function applyReview({ db }: Project, text: string): Applied {
  const notes = parseReviewNotes(db, text);
  return db.write(() => {
    const open = readOpenBatch(db);
    // With no open batch, the next one serves as evidence, and its prompts stay unread.
    const candidates = gatherEvidence(db, (open.length > 0 ? open : chooseTurns(db)).toReversed());
    const saidAt = new Map(
      notes.map((note) => {
        const verdict = checkNote(note, candidates);
        return [note, 'evidence' in verdict && note.kind !== 'done' ? verdict.evidence.turn.at : END_OF_TIME];
      }),
    );
    const { change, at } = stampChange();
    const updateLateFact = makeLateFactUpdater(db);
    // In the order of the user's words, so that a change of mind comes after what it changed.
    const harvested = notes
      .toSorted((a, b) => saidAt.get(a)?.localeCompare(saidAt.get(b) ?? '') ?? 0)
      .map((note) => {
        const origin = { key: fingerprint(`${change} ${note.kind} ${note.text}`), sessionId: null, turnKey: null };
        const outcome = keepAndLogNote(db, note, { candidates, at, change, branch: null }, origin, false);
        if (outcome.drafts[0]?.type === 'added') updateLateFact(outcome.drafts[0].subject, change);
        return outcome;
      });
    for (const { key } of open) markRead(db, { turnKey: key, how: 'reviewed' });
    saveSetting(db, OPEN_BATCH_SETTING, { keys: [] });
    return { notes: harvested, closed: open.length, remaining: countUnreadTurns(db) };
  });
}

/** Unlike in a reply, notes inside a code fence count here: the whole text is the reviewing agent's own answer. */
function parseReviewNotes(db: Database, text: string): Note[] {
  const stillOpen = 'The batch is still open.';
  if (text.length > MAX_REVIEW_CHARACTERS)
    throw new Refusal(
      `the notes are longer than ${MAX_REVIEW_CHARACTERS} characters`,
      `Give only note lines. ${stillOpen}`,
    );
  const notes = text.split(/\r\n?|\n/).flatMap((line, index) => {
    const note = parseNote(line.trim());
    if (
      note ||
      !/noted\W{0,4}[(（[:]|^\W*(?:rule|decision|rejection|goal|task|correction|question|kind)\W{0,3}:/i.test(line)
    )
      return note ?? [];
    throw new Refusal(
      `line ${index + 1} is not a note`,
      `Write it as "Noted (rule): one sentence", with a kind from the batch's list. ${stillOpen}`,
    );
  });
  if (notes.length > MAX_NOTES) throw new Refusal(`there are more than ${MAX_NOTES} notes`, `Give fewer. ${stillOpen}`);
  return cleanNotes(db, notes);
}

function readOpenBatch(db: Database): Turn[] {
  const { keys = [] } = readSetting<{ keys: string[] }>(db, OPEN_BATCH_SETTING);
  return keys.flatMap((key) => (isStanding(db, key) && turnByKey(db, key)) || []);
}

/** The likeliest unread turns that fit in a batch, oldest first. One with nothing left to quote counts as read. */
function chooseTurns(db: Database): Turn[] {
  const best = listUnreadTurns(db, BATCH.turns);
  let left = BATCH.characters;
  const chosen = quoteTurns(db, best).flatMap((quoted, index) => {
    const turn = best[index] as Turn;
    if (!quoted) markRead(db, { turnKey: turn.key, how: 'reviewed' });
    if (!quoted || left < 0) return [];
    left -= Math.min(quoted.text.length, BATCH.turnCharacters);
    return turn;
  });
  return chosen.sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}
