// Checks and keeps the notes in a reply, a summary or a review, and logs the outcome of each.

import { shorten } from '../../lib/text/display';
import { fingerprint } from '../../lib/text/hash';
import { keepLettersAndDigits } from '../../lib/text/terms';
import type { Database } from '../../store/database';
import type { Turn } from '../../store/turn';
import { latestTurn, latestUserTurns } from '../../store/turns';
import { keepFinding } from '../findings/keep';
import { isPurged } from '../privacy/purge-markers';
import { concealSecrets } from '../privacy/storable';
import { isLogged, type LoggedNote, logNote, markRead, wasWrittenIn } from '../tables/notes';
import { isScriptsRun } from '../turns/authorship';
import { gatherEvidence } from '../turns/exchanges';
import { runSkippingErrors, type StoredTurn } from '../turns/store-turn';
import type { NoteOutcome } from './check';
import { keepNote, type NoteContext, PURGED } from './keep';
import { type Note, parseNotes } from './parse';
import { EXAMPLE_NOTE, PLACEHOLDER_NOTE } from './request';

// A note often comes a prompt or two late, once the work has shown what the user meant.
const RECENT_TURNS = 4;
const MAX_SUMMARISED_TURNS = 300;
const MAX_NOTES_PER_MESSAGE = 40;
const LOGGED_CHARACTERS = 2000;

export interface Message {
  notes: Note[];
  author: 'agent' | 'summariser';
  sessionId: string;
  promptId: string | null;
  at: string;
  branch: string | null;
  /** It comes from an import, so neither the agent nor the user is told the outcome of its notes. */
  isImported?: boolean;
  /** It comes from a hook, and the transcript will show it too. */
  willComeAgain?: boolean;
}

type NoteOrigin = Pick<LoggedNote, 'key' | 'sessionId' | 'turnKey'>;

export type Harvested = NoteOutcome & { note: Note };

/** Each note counts once, however many hooks and transcript rows show it. Call inside a write. */
export function harvestNotes(db: Database, message: Message): Harvested[] {
  if (message.notes.length === 0 || isScriptsRun(db, message.sessionId)) return [];
  return runSkippingErrors(db, 'the note check', () => keepNewNotes(db, message)) ?? [];
}

/** Harvests the notes that were skipped while a headless run looked like a script's. Call inside a write. */
export function harvestEarlierReplies(db: Database, earlier: StoredTurn['earlier'], branch: string | null): void {
  for (const { sessionId, promptId, at, text } of earlier?.replies ?? []) {
    if (!sessionId) continue;
    const message: Message = { notes: parseNotes(text), author: 'agent', sessionId, promptId, at, branch };
    earlier?.drafts.push(...harvestNotes(db, { ...message, isImported: true }).flatMap(({ drafts }) => drafts));
  }
}

function keepNewNotes(db: Database, message: Message): Harvested[] {
  const { author, sessionId, promptId, at, branch } = message;
  const notes = cleanNotes(db, message.notes).slice(0, MAX_NOTES_PER_MESSAGE);
  if (notes.length === 0) return [];
  const turns =
    author === 'agent' ? latestUserTurns(db, { sessionId, until: at }, RECENT_TURNS) : listSummarisedTurns(db, message);
  const answered = turns[0]?.key ?? null;
  const makeKey = ({ kind, text }: Note, prompt = promptId ?? answered) =>
    fingerprint([sessionId, prompt, kind, text].join('\n'));
  // The prompt's hook may have been killed. A refusal then holds only until the transcript brings the prompt.
  const lacksPrompt = author === 'agent' && promptId !== null && !turns.some((turn) => turn.promptId === promptId);
  const makeProvisionalKey = (note: Note) => makeKey(note, `before ${promptId}`);
  // A summariser copies the notes that it sees, among them some that have been withdrawn since.
  const isKnown = (note: Note) =>
    isLogged(db, makeKey(note)) ||
    (lacksPrompt && isLogged(db, makeProvisionalKey(note))) ||
    (author === 'summariser' && wasWrittenIn(db, sessionId, note.text));
  if (notes.every(isKnown)) return [];

  const change = author === 'summariser' ? fingerprint(`summary ${sessionId} ${at}`) : undefined;
  const context = { candidates: gatherEvidence(db, turns), at, branch, change };
  return notes.flatMap((note) => {
    if (isKnown(note)) return [];
    const origin = { key: makeKey(note), sessionId, turnKey: answered };
    const harvested = runSkippingErrors(db, 'the note check', () => {
      if (note.kind === 'learned' && author === 'agent') return keepAndLogFinding(db, note, message, origin);
      const outcome = keepNote(db, note, context);
      const isProvisional = lacksPrompt && !outcome.factId;
      if (isProvisional && message.willComeAgain) return undefined;
      const key = isProvisional ? makeProvisionalKey(note) : origin.key;
      return logOutcome(db, note, outcome, { ...origin, key, at }, !message.isImported);
    });
    if (!harvested) return [];
    if (harvested.turnKey && author === 'agent') markRead(db, { turnKey: harvested.turnKey, how: 'asked' });
    return harvested;
  });
}

export function keepAndLogNote(
  db: Database,
  note: Note,
  context: NoteContext,
  origin: NoteOrigin,
  isNews: boolean,
): Harvested {
  return logOutcome(db, note, keepNote(db, note, context), { ...origin, at: context.at }, isNews);
}

function keepAndLogFinding(db: Database, note: Note, message: Message, origin: NoteOrigin): Harvested | undefined {
  const { at } = message;
  if (isPurged(db, { kind: 'reply', text: note.text, at, promptId: null })) return undefined;
  const outcome = keepFinding(db, note, message);
  // The client may not have written the command's result yet. It has once the transcript shows the note.
  if (!outcome.factId && message.willComeAgain) return undefined;
  return logOutcome(db, note, outcome, { ...origin, at }, !message.isImported);
}

function logOutcome(
  db: Database,
  note: Note,
  outcome: NoteOutcome,
  origin: NoteOrigin & { at: string },
  isNews: boolean,
): Harvested {
  const { factId = null, refusal = null, turnKey = origin.turnKey } = outcome;
  const written = { kind: note.kind, text: shorten(note.text, LOGGED_CHARACTERS), replaces: note.replaces ?? null };
  if (refusal !== PURGED) logNote(db, { ...origin, ...written, turnKey, factId, refusal, scope: note.scope }, isNews);
  return { ...outcome, note };
}

/** Redacts secrets, and drops notes that only repeat the example in Forge's request. */
export function cleanNotes(db: Database, notes: Note[]): Note[] {
  const examples = [EXAMPLE_NOTE, PLACEHOLDER_NOTE, ''].map(keepLettersAndDigits);
  return notes
    .filter(({ text }) => !examples.includes(keepLettersAndDigits(text)))
    .map(({ text, scope, ...label }) => ({
      ...label,
      text: concealSecrets(db, text),
      scope: scope?.path ? { ...scope, path: concealSecrets(db, scope.path) } : scope,
    }));
}

/** The user's turns since the compaction before this one, newest first. */
function listSummarisedTurns(db: Database, { sessionId, at }: Message): Turn[] {
  const [last] = latestUserTurns(db, { sessionId, until: at }, 1);
  const since = last && latestTurn(db, sessionId, ['summary'], last.at)?.at;
  return latestUserTurns(db, { sessionId, since, until: at }, MAX_SUMMARISED_TURNS);
}
