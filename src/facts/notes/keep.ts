// Applies a note to the facts, if it passes the check.

import { parseSentence } from '../../lib/language/sentence';
import { fingerprint } from '../../lib/text/hash';
import type { Database } from '../../store/database';
import { branchOfTurn } from '../../store/session-branches';
import { hostSessionId } from '../../store/turn';
import { userTurnBefore } from '../../store/turns';
import { isDisputedException, reconcile } from '../compare/reconcile';
import { coversScope } from '../compare/scope';
import type { Amendment } from '../events';
import { speaksOfChange } from '../extract/extract';
import { readKindFields } from '../extract/statement';
import { type Fact, isAgentsOwn, isApproved, type Kind, type Source, type Statement } from '../facts';
import { globalFactById } from '../global';
import { isSaidAfter } from '../history/order';
import { planRestoreOutside } from '../history/predecessors';
import { createIdMaker } from '../ids';
import { isPurged } from '../privacy/purge-markers';
import { appendEvents, isTakenBack } from '../tables/events';
import { factById, findFactsAbout } from '../tables/facts';
import { findFactsStatedBy } from '../turns/store-turn';
import { bearsOn, checkNote, NOT_ABOUT_FACT, type NoteOutcome } from './check';
import { planClosing } from './close';
import type { Evidence } from './evidence';
import type { Note } from './parse';
import { planTakingPlace } from './same-words';
import {
  chooseEffectOn,
  correctsScope,
  findSentenceAbout,
  type Grounds,
  NO_OWN_BRANCH,
  passOnScope,
  settleScope,
} from './scope';

/** When a note was written, and what it may rest on. */
export interface NoteContext {
  /** Newest first. */
  candidates: Evidence[];
  at: string;
  /** The change that its events belong to. Without one they join the prompt's, so one undo takes back both. */
  change?: string;
  /** The branch that it was written on. */
  branch: string | null;
}

/** Checks a note against the user's words and, if it passes, applies it. Call inside a write. */
export function keepNote(db: Database, note: Note, context: NoteContext, fields: Amendment = {}): NoteOutcome {
  if (isPurged(db, { kind: 'reply', text: note.text, at: context.at, promptId: null }))
    return { refusal: PURGED, drafts: [] };
  const { kind } = note;
  if (kind === 'learned') return { refusal: 'it names no command that ran', drafts: [] };
  const outcome = kind === 'done' ? planDone(db, note, context) : planStatement(db, { ...note, kind }, context, fields);
  // A task that was handed off is closed in a session where the user has said nothing.
  const change = context.change ?? outcome.turnKey ?? fingerprint(`done ${outcome.factId} ${context.at}`);
  if (outcome.drafts.length === 0) return outcome;
  if (isTakenBack(db, change)) return { refusal: 'you took back what that prompt did', drafts: [] };
  const drafts = outcome.drafts.map((draft) =>
    change === (outcome.turnKey ?? change) ? draft : { ...draft, turn: outcome.turnKey },
  );
  appendEvents(db, change, context.at, drafts);
  return { ...outcome, drafts };
}

export const PURGED = 'you had these words erased';

/** A fact that the user lifts for one branch or folder still holds elsewhere, so the note becomes an exception to it. */
function planDone(db: Database, note: Note, context: NoteContext): NoteOutcome {
  const outcome = planClosing(db, note, context.candidates);
  const [closing] = outcome.drafts;
  const fact = closing?.type === 'superseded' ? factById(db, closing.subject) : undefined;
  const evidence = context.candidates.find(({ turn }) => turn.key === outcome.turnKey);
  if (!fact || !evidence || isAgentsOwn(fact)) return outcome;
  const quote = findSentenceAbout(evidence, fact);
  const scope = settleScope(note, gatherGrounds(db, evidence, quote, context));
  if (scope ? coversScope(scope, fact) : fact.appliesTo?.branch) return outcome;
  if (!scope || !note.text) return { refusal: `you lifted ${fact.id} only for part of the work`, drafts: [] };
  return planStatement(db, { ...note, kind: 'decision', replaces: fact.id }, context, scope);
}

/** A fact that has moved to the global ones is retired in the project. */
function findNamedFact(db: Database, id: string): Fact | undefined {
  const own = factById(db, id);
  return own?.status === 'active' ? own : (globalFactById(id) ?? own);
}

function gatherGrounds(db: Database, evidence: Evidence, quote: string, context: NoteContext): Grounds {
  const { candidates } = context;
  return { evidence, quote, candidates, branch: branchOfTurn(db, evidence.turn.key) ?? context.branch };
}

function planStatement(
  db: Database,
  note: Note & { kind: Kind },
  context: NoteContext,
  fields: Amendment,
): NoteOutcome {
  const named = note.replaces ? findNamedFact(db, note.replaces) : undefined;
  // "Make it 45" has already changed a fact by itself, and the note on it says that fact again.
  const listRestatable = (evidence: Evidence) => [
    ...(named && mayReplace(db, evidence, named) ? [named] : []),
    ...(evidence === context.candidates[0]
      ? findFactsStatedBy(db, evidence.turn.key).filter(({ origin }) => origin === 'outright')
      : []),
  ];
  // "That was only for this hotfix" has none of the fact's words, so the prompt that stated it would fit better.
  const [latest] = context.candidates;
  const isRescoping = note.scope && named && latest && correctsScope(latest) && mayReplace(db, latest, named);
  const verdict = checkNote(note, isRescoping ? [latest] : context.candidates, listRestatable);
  // The prompt's own outright form may have replaced it already.
  const old = named?.status === 'active' ? named : undefined;
  if ('refusal' in verdict) return { refusal: verdict.refusal, drafts: [] };
  const { evidence, quote } = verdict;
  const { key, sessionId, promptId, at } = evidence.turn;
  const { kind, text } = note;
  const source: Source = { sessionId: hostSessionId(sessionId), promptId, speaker: 'user', at };
  const branch = (kind === 'task' && context.branch) || undefined;
  const grounds = gatherGrounds(db, evidence, quote, context);
  const stated = settleScope(note, grounds);
  if (!stated) return { refusal: NO_OWN_BRANCH, drafts: [] };
  const replaceable = named && mayReplace(db, evidence, named) ? named : undefined;
  const scope = { ...(replaceable && passOnScope(replaceable, grounds)), ...stated };
  const effect = old && replaceable && chooseEffectOn(old, { kind, text, ...scope, ...fields }, evidence);
  const own = {
    ...readKindFields(kind, parseSentence(text), at),
    ...scope,
    ...fields,
    ...(branch && { branch }),
    ...(old && effect === 'overrides' && { overrides: [old.id] }),
  };
  const statement: Statement = { kind, text, quote, confidence: 1, origin: 'note', ...own };
  const newId = createIdMaker(db, `${key}\n${text}`);

  const { fact: sameWords, drafts: placed } = planTakingPlace(db, statement, evidence) ?? {};
  // A note may affect only the facts that the user's own words are about.
  const related = findFactsAbout(db, text).filter(
    (fact) => fact.text === text || (fact.id !== old?.id && bearsOn(evidence, fact)),
  );
  const reverses = [parseSentence(text), parseSentence(quote)].some(speaksOfChange);
  const surroundings = { related, justSaid: [], branch: grounds.branch, source, newId };
  const drafts = placed ?? reconcile({ ...statement, reverses }, surroundings).drafts;
  // A note that only repeats a locked decision changes nothing.
  const factId = sameWords?.id ?? drafts[0]?.subject ?? related.find(isApproved)?.id;
  const kept = { factId, turnKey: key, drafts };
  if (!old || !factId || old.id === factId) return kept;
  if (!effect) return { ...kept, refusal: NOT_ABOUT_FACT };
  if (effect === 'none' || (effect === 'overrides' && !isDisputedException(statement, old))) return kept;
  if (!isApproved(old) && !old.source.author && !(statement.personal && old.sharedIn))
    return {
      ...kept,
      drafts: [
        ...drafts,
        { type: old.kind === 'exploration' ? 'settled' : 'superseded', subject: old.id, by: factId },
        ...(coversScope(statement, old) ? [] : planRestoreOutside(db, old.id, statement)),
      ],
    };
  const severity = old.commitment === 'locked' ? 'blocking' : 'significant';
  return { ...kept, drafts: [...drafts, { type: 'raised', subject: newId(), facts: [old.id, factId], severity }] };
}

function mayReplace(db: Database, evidence: Evidence, fact: Fact): boolean {
  if (isAgentsOwn(fact) && !fact.edited) return true;
  if (isSaidAfter(fact.source.at, evidence.turn.at)) return false;
  const before = userTurnBefore(db, evidence.turn);
  const wasJustSaid = before !== undefined && findFactsStatedBy(db, before.key).some(({ id }) => id === fact.id);
  return bearsOn(evidence, fact) || (wasJustSaid && (correctsScope(evidence) || evidence.typed.some(speaksOfChange)));
}
