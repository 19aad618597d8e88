import type { Database } from '../../store/database';
import { asFault } from '../../store/faults';
import { hostSessionId, speakerOf, type Turn, USER_TURNS } from '../../store/turn';
import {
  insertTurn,
  latestCommandTurn,
  latestTurn,
  saveHighlights,
  setTurnFingerprint,
  turnByKey,
} from '../../store/turns';
import { type Outcome, type Proposal, reconcile, type Surroundings } from '../compare/reconcile';
import { planSignal } from '../compare/signals';
import type { Draft } from '../events';
import { type Extraction, extractFromTurn } from '../extract/extract';
import type { Fact, Source } from '../facts';
import { planRestorePredecessors } from '../history/predecessors';
import { createIdMaker } from '../ids';
import { liftPurgeMarkers, removePurgedText } from '../privacy/purge-markers';
import { markScripted, scriptedExchanges, unmarkScripted } from '../tables/authorship';
import { appendEvents, eventsOfChange, eventsOfTurn } from '../tables/events';
import { factById, findFactsAbout } from '../tables/facts';
import { decideAuthor } from './authorship';
import { findAnsweredMessage, type NewTurn } from './exchanges';

type Occasion = Pick<Surroundings, 'source' | 'branch' | 'justSaid'>;

/** The events of a headless run's earlier turns, and the replies to them, once its second prompt has come. */
type AdoptedTurns = { drafts: Draft[]; replies: Turn[] };

export interface StoredTurn extends Outcome {
  turn: Turn;
  extraction: Extraction | undefined;
  isScripted?: boolean;
  earlier?: AdoptedTurns;
}

/** Stores a turn, whose text is already redacted, and the events that it causes. Call inside a write. */
export function storeTurn(
  db: Database,
  said: NewTurn,
  branch: string | null,
  isHeadless = false,
): StoredTurn | undefined {
  const text = said.text && !turnByKey(db, said.key) && removePurgedText(db, said);
  if (!text) return undefined;
  const stored = appendTurn(db, { ...said, text }, branch, isHeadless);
  if (text !== said.text) setTurnFingerprint(db, said.key, said.text);
  return stored;
}

function appendTurn(db: Database, said: NewTurn, branch: string | null, isHeadless: boolean): StoredTurn {
  const author = speakerOf(said.kind) === 'user' ? decideAuthor(db, said, isHeadless) : 'agent';
  const earlier = author === 'second-prompt' ? adoptScriptedTurns(db, said.sessionId, branch) : undefined;
  const turn = { ...said, highlights: [] };
  const withoutFacts = { turn, extraction: undefined, drafts: [], toApprove: [] };
  if (author === 'agent' || author === 'script') {
    insertTurn(db, turn);
    if (author === 'script') markScripted(db, turn.key);
    return { ...withoutFacts, isScripted: author === 'script' };
  }
  const stored = runSkippingErrors(db, 'the extractor', () => storeUserTurn(db, said, branch, insertTurn));
  if (!stored) insertTurn(db, turn);
  return { ...(stored ?? withoutFacts), earlier };
}

/** Logs and skips a bug in `work`, which would recur at each retry and block later turns. Call inside a write. */
export function runSkippingErrors<Result>(db: Database, name: string, work: () => Result): Result | undefined {
  try {
    return db.atomically(work);
  } catch (error) {
    if (asFault(error).kind !== 'unknown') throw error;
    db.onSkippedError?.(`${name} failed (${String(error)})`);
    return undefined;
  }
}

/** Treats a headless run's earlier prompts as the user's, now that it has turned out to be a conversation. */
export function adoptScriptedTurns(db: Database, sessionId: string | null, branch: string | null): AdoptedTurns {
  const turns = scriptedExchanges(db, sessionId);
  const drafts = turns
    .filter(({ kind }) => kind !== 'reply')
    .flatMap((turn) => {
      const stored = runSkippingErrors(db, 'the extractor', () => storeUserTurn(db, turn, branch, saveHighlights));
      unmarkScripted(db, turn.key);
      return stored?.drafts ?? [];
    });
  return { drafts, replies: turns.filter(({ kind }) => kind === 'reply') };
}

function storeUserTurn(db: Database, said: NewTurn, branch: string | null, save: typeof insertTurn): StoredTurn {
  const { key, sessionId, promptId, at, kind, text } = said;
  const previous = sessionId === null ? latestCommandTurn(db) : latestTurn(db, sessionId, USER_TURNS, at);
  const agentSaid = findAnsweredMessage(db, said, previous);
  const extraction = extractFromTurn({ text, at, isAnswer: kind === 'answer', agentSaid, branch });
  const turn: Turn = { ...said, highlights: [[0, text.length, extraction.score]] };
  save(db, turn);

  const source: Source = { sessionId: hostSessionId(sessionId), promptId, speaker: 'user', at };
  const stored: StoredTurn = { turn, extraction, drafts: [], toApprove: [] };
  // A repair can lose a turn and save its events. Reading the turn again must not count as saying it again.
  if (eventsOfChange(db, key).length > 0) return stored;
  const findJustSaid = () => (previous ? findFactsStatedBy(db, previous.key) : []);
  const collect = ({ drafts, toApprove }: Outcome) => {
    stored.drafts.push(...drafts);
    stored.toApprove.push(...toApprove);
  };
  const appliedQuotes: string[] = [];
  for (const signal of extraction.signals) {
    const outcome = planSignal(
      signal,
      gatherSurroundings(db, signal.quote, key, { source, branch, justSaid: findJustSaid() }),
    );
    if (signal.type === 'retract')
      outcome.drafts.push(...outcome.drafts.flatMap(({ subject }) => planRestorePredecessors(db, subject)));
    appendEvents(db, key, at, outcome.drafts);
    collect(outcome);
    if (outcome.drafts.length + outcome.toApprove.length > 0) appliedQuotes.push(signal.quote);
  }
  for (const proposal of extraction.proposals) {
    // A sentence such as "make that 120" that has already changed a fact does not also become one.
    if (
      (proposal.needsStoredFact || proposal.kind === 'lesson') &&
      appliedQuotes.some((quote) => proposal.quote.includes(quote))
    )
      continue;
    const onBranch = proposal.kind === 'task' && branch ? { ...proposal, branch } : proposal;
    collect(applyProposal(db, onBranch, key, { source, branch, justSaid: findJustSaid() }));
  }
  return stored;
}

/** Compares a proposal with the stored facts, and appends the resulting events as part of `change`. */
export function applyProposal(db: Database, proposal: Proposal, change: string, occasion: Occasion): Outcome {
  const { source } = occasion;
  const outcome = reconcile(proposal, gatherSurroundings(db, proposal.text, change, occasion));
  appendEvents(db, change, source.at, outcome.drafts);
  if (source.speaker === 'user') liftPurgeMarkers(db, proposal.text, source.at);
  return outcome;
}

function gatherSurroundings(db: Database, text: string, change: string, occasion: Occasion): Surroundings {
  return { ...occasion, related: findFactsAbout(db, text), newId: createIdMaker(db, `${change}\n${text}`) };
}

/** The active facts that a turn stated, outright or through a note. */
export function findFactsStatedBy(db: Database, turnKey: string): Fact[] {
  const stated = eventsOfTurn(db, turnKey).filter(({ type }) => type === 'added' || type === 'repeated');
  return [...new Set(stated.map(({ subject }) => subject))]
    .flatMap((id) => factById(db, id) ?? [])
    .filter(({ status }) => status === 'active');
}
