import { parseSentence } from '../../lib/language/sentence';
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
import { makeLookupKeys } from '../compare/lookup-keys';
import { parsePosition } from '../compare/position';
import { type Proposal, reconcile } from '../compare/reconcile';
import { findRelation, isPlainMatch } from '../compare/relation';
import { planSignal } from '../compare/signals';
import type { Draft } from '../events';
import { type Extraction, extractFromTurn } from '../extract/extract';
import type { Fact, Source } from '../facts';
import { createIdMaker } from '../ids';
import { liftPurgeMarkers, removePurgedText } from '../privacy/purge-markers';
import { markScripted, scriptedExchanges, unmarkScripted } from '../tables/authorship';
import { appendEvents, eventsOfTurn, wasAddedAfter } from '../tables/events';
import { factById, factsReplacedBy, findRelatedFacts } from '../tables/facts';
import { decideAuthor } from './authorship';
import { findAnsweredMessage } from './exchanges';

const RELATED_FACTS = 6;

export interface StoredTurn {
  turn: Turn;
  extraction: Extraction | undefined;
  /** What the turn changed. */
  drafts: Draft[];
  /** Leaning decisions that the user spoke of as final. */
  toApprove: Fact[];
  isScripted?: boolean;
  /** With a headless run's second prompt: what its earlier turns have now changed, and the replies to them. */
  earlier?: { drafts: Draft[]; replies: Turn[] };
}

/** Appends a turn whose text is `storable`, and what it means for the facts. Call inside a write. */
export function storeTurn(
  db: Database,
  said: Omit<Turn, 'highlights'>,
  branch: string | null,
  isHeadless = false,
): StoredTurn | undefined {
  const text = said.text && !turnByKey(db, said.key) && removePurgedText(db, said);
  if (!text) return undefined;
  const stored = appendTurn(db, { ...said, text }, branch, isHeadless);
  if (text !== said.text) setTurnFingerprint(db, said.key, said.text);
  return stored;
}

function appendTurn(
  db: Database,
  said: Omit<Turn, 'highlights'>,
  branch: string | null,
  isHeadless: boolean,
): StoredTurn {
  const author = speakerOf(said.kind) === 'user' ? decideAuthor(db, said, isHeadless) : 'agent';
  const earlier = author === 'second-prompt' ? adoptScriptedTurns(db, said.sessionId, branch) : undefined;
  const turn = { ...said, highlights: [] };
  const plain = { turn, extraction: undefined, drafts: [], toApprove: [] };
  if (author === 'agent' || author === 'script') {
    insertTurn(db, turn);
    if (author === 'script') markScripted(db, turn.key);
    return { ...plain, isScripted: author === 'script' };
  }
  const stored = runSkippingErrors(db, 'the extractor', () => storeUserTurn(db, said, branch, insertTurn));
  if (!stored) insertTurn(db, turn);
  return { ...(stored ?? plain), earlier };
}

/** Input that trips `work` would trip it at every retry, and hold up all the turns behind it. Call inside a write. */
export function runSkippingErrors<Result>(db: Database, name: string, work: () => Result): Result | undefined {
  try {
    return db.atomically(work);
  } catch (error) {
    if (asFault(error).kind !== 'unknown') throw error;
    db.onSkippedError?.(`${name} failed (${String(error)})`);
    return undefined;
  }
}

/** A headless run has turned out to be a conversation, so what it has said so far is the user's. */
export function adoptScriptedTurns(
  db: Database,
  sessionId: string | null,
  branch: string | null,
): StoredTurn['earlier'] {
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

function storeUserTurn(
  db: Database,
  said: Omit<Turn, 'highlights'>,
  branch: string | null,
  save: (db: Database, turn: Turn) => void,
): StoredTurn {
  const { key, sessionId, promptId, at, kind, text } = said;
  const previous = sessionId === null ? latestCommandTurn(db) : latestTurn(db, sessionId, USER_TURNS, at);
  const extraction = extractFromTurn({
    text,
    at,
    isAnswer: kind === 'answer',
    agentSaid: findAnsweredMessage(db, said, previous),
  });
  const turn: Turn = { ...said, highlights: [[0, text.length, extraction.score]] };
  save(db, turn);

  const source: Source = { sessionId: hostSessionId(sessionId), promptId, speaker: 'user', at };
  const stored: StoredTurn = { turn, extraction, drafts: [], toApprove: [] };
  const justSaid = () => (previous ? findFactsStatedBy(db, previous.key) : []);
  const collect = ({ drafts, toApprove }: Outcome) => {
    stored.drafts.push(...drafts);
    stored.toApprove.push(...toApprove);
  };
  const acted: string[] = [];
  for (const signal of extraction.signals) {
    const outcome = planSignal(signal, surroundings(db, signal.quote, key, source, justSaid()));
    if (signal.type === 'retract')
      outcome.drafts.push(...outcome.drafts.flatMap(({ subject }) => planRestorePredecessors(db, subject)));
    appendEvents(db, key, at, outcome.drafts);
    collect(outcome);
    if (outcome.drafts.length + outcome.toApprove.length > 0) acted.push(signal.quote);
  }
  for (const proposal of extraction.proposals) {
    // "Make that 120" has done its work by changing the fact that it is about.
    if ((proposal.needsStoredFact || proposal.kind === 'lesson') && acted.includes(proposal.quote)) continue;
    const onBranch = proposal.kind === 'task' && branch ? { ...proposal, branch } : proposal;
    collect(applyProposal(db, onBranch, key, source, justSaid()));
  }
  return stored;
}

type Outcome = ReturnType<typeof reconcile>;

/** Gives a proposal its place among the facts, as part of `change`. */
export function applyProposal(
  db: Database,
  proposal: Proposal,
  change: string,
  source: Source,
  justSaid: Fact[],
): Outcome {
  const outcome = reconcile(proposal, surroundings(db, proposal.text, change, source, justSaid));
  appendEvents(db, change, source.at, outcome.drafts);
  if (source.speaker === 'user') liftPurgeMarkers(db, proposal.text, source.at);
  return outcome;
}

function surroundings(db: Database, text: string, change: string, source: Source, justSaid: Fact[]) {
  const newId = createIdMaker(db, `${change}\n${text}`);
  return {
    related: findRelatedFacts(db, makeLookupKeys([parseSentence(text)]), RELATED_FACTS),
    justSaid,
    source,
    newId,
  };
}

/** The active facts that a turn stated, outright or through a note. */
export function findFactsStatedBy(db: Database, turnKey: string): Fact[] {
  const stated = eventsOfTurn(db, turnKey).filter(({ type }) => type === 'added' || type === 'repeated');
  return [...new Set(stated.map(({ subject }) => subject))]
    .flatMap((id) => factById(db, id) ?? [])
    .filter(({ status }) => status === 'active');
}

/** For a fact that turns out to be a mistake: what it replaced holds again, unless a later fact has overtaken that too. */
export function planRestorePredecessors(db: Database, id: string): Draft[] {
  const line = new Set([id]);
  const standing: Fact[] = [];
  for (const successor of line) {
    for (const fact of factsReplacedBy(db, successor)) {
      if (fact.status === 'forgotten') line.add(fact.id);
      else if (!isOvertaken(db, fact, successor, id)) standing.push(fact);
    }
  }
  return standing.map((fact) => ({ type: 'restored', subject: fact.id }));
}

/** Whether a fact that came after its successor, other than the mistake, says the same or speaks against it. */
function isOvertaken(db: Database, fact: Fact, successor: string, mistake: string): boolean {
  return findRelatedFacts(db, makeLookupKeys([parseSentence(fact.text)]), RELATED_FACTS).some((later) => {
    if (later.id === mistake || later.source.speaker !== 'user' || !wasAddedAfter(db, later.id, successor))
      return false;
    const [newer, older] = [parsePosition(later), parsePosition(fact)];
    const areOutright = later.origin !== 'note' && fact.origin !== 'note';
    return findRelation(newer, older, false) !== undefined && (areOutright || isPlainMatch(newer, older));
  });
}
