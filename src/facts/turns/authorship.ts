// Decides whether a person or a script wrote a turn, and withdraws turns that were blocked, cancelled or rewound.
// Call these functions inside a write.
import { fingerprint } from '../../lib/text/hash';
import type { Database } from '../../store/database';
import type { Turn } from '../../store/turn';
import { findTurnsWithSameText } from '../../store/turns';
import type { Draft, WithdrawalCause } from '../events';
import {
  countTurnsOfPrompt,
  hasConfirmedPrompt,
  isFollowedByReply,
  isWithdrawn,
  promptAtEnd,
  turnsShownBy,
  unconfirmedPrompts,
} from '../tables/authorship';
import { appendEvents, eventsOfTurn, historyOf } from '../tables/events';

// After one of these events a fact stays, even if the turn that first stated it is withdrawn.
const ENDORSEMENTS: Draft['type'][] = ['repeated', 'approved', 'locked', 'confirmed', 'edited', 'shared'];

/** `second-prompt` is the user's, and shows that the headless run before it was a conversation too. */
export type Author = 'user' | 'script' | 'second-prompt';

/** Decides who wrote a prompt or an answer that is about to be stored. */
export function decideAuthor(db: Database, turn: Omit<Turn, 'highlights'>, isHeadless: boolean): Author {
  if (turn.kind !== 'prompt') return isScriptsRun(db, turn.sessionId) ? 'script' : 'user';
  const first = promptAtEnd(db, turn.sessionId, 'first');
  if (first && !first.isScripted) return 'user';
  if (!first || assignsRole(first.text)) return isHeadless ? 'script' : 'user';
  // A hook and the transcript may word one prompt differently, which does not make it two.
  return turn.promptId !== null && turn.promptId === first.promptId ? 'script' : 'second-prompt';
}

/** Whether the session looks like a script's run only because it has had a single prompt. */
export function awaitsSecondPrompt(db: Database, sessionId: string): boolean {
  const first = promptAtEnd(db, sessionId, 'first');
  return first?.isScripted === 1 && !assignsRole(first.text);
}

export function isScriptsRun(db: Database, sessionId: string | null): boolean {
  return promptAtEnd(db, sessionId, 'last')?.isScripted === 1;
}

/** Cancels the turn's events, which brings back the facts that it replaced. */
export function withdrawTurn(db: Database, key: string, cause: WithdrawalCause, at: string): void {
  if (isWithdrawn(db, key)) return;
  const added = eventsOfTurn(db, key).filter((event) => event.type === 'added');
  appendEvents(db, fingerprint(`withdrawn ${key}`), at, [{ type: 'withdrawn', subject: key, cause }]);
  for (const { subject, statement, source } of added) {
    const history = historyOf(db, subject);
    const endorsement = history.find(({ type }) => ENDORSEMENTS.includes(type));
    if (!endorsement || history.some(({ type }) => type === 'added')) continue;
    // The fact starts again from the endorsement, in its words if it has any.
    const { change, turn } = endorsement;
    const restated =
      endorsement.type === 'repeated'
        ? { statement: { ...statement, text: endorsement.quote, quote: endorsement.quote }, source: endorsement.source }
        : { statement, source };
    appendEvents(db, change, endorsement.at, [{ type: 'added', subject, turn, ...restated }]);
  }
}

/** Withdraws a prompt that the transcript reports as blocked by a hook. The report may lack the prompt's text. */
export function withdrawBlocked(db: Database, sessionId: string, text: string, at: string): void {
  const prompts = unconfirmedPrompts(db, sessionId);
  const sameText = findTurnsWithSameText(db, { sessionId, kind: 'prompt', text }).map(({ key }) => key);
  const blocked =
    prompts.findLast(({ key }) => sameText.includes(key)) ??
    (sameText.length === 0 ? prompts.find((prompt) => prompt.at <= at) : undefined);
  if (blocked) withdrawTurn(db, blocked.key, 'blocked', at);
}

/**
 * Withdraws prompts that are missing from the transcript, since they never reached the model. Call it only with the
 * transcript read to its end. If the row comes after all, the prompt is stored again from it.
 */
export function withdrawUnsent(db: Database, sessionId: string, runningIds: (string | null)[], at: string): void {
  for (const { key, promptId } of unconfirmedPrompts(db, sessionId)) {
    // A reply has the id of its prompt, and so has a message that was typed mid-turn and is still queued.
    if (!promptId || runningIds.includes(promptId) || countTurnsOfPrompt(db, sessionId, promptId) > 1) continue;
    // An answered prompt did reach the model, even if its row was trimmed away or is too large to read.
    if (hasConfirmedPrompt(db, sessionId) && !isFollowedByReply(db, sessionId, key))
      withdrawTurn(db, key, 'blocked', at);
  }
}

/** Withdraws the turns on an abandoned branch of a transcript. A fork leaves its parent session's turns alone. */
export function withdrawAbandoned(db: Database, sessionId: string, branch: Abandoned, at: string): void {
  const keys = turnsShownBy(db, sessionId, branch.rowIds).filter((key) => !isWithdrawn(db, key));
  // The hook compared the new prompt with facts that are being withdrawn, so it is stored again from its row.
  if (keys.some((key) => eventsOfTurn(db, key).length > 0)) {
    for (const { key, isAnswered } of unconfirmedPrompts(db, sessionId))
      if (!isAnswered) withdrawTurn(db, key, 'reread', at);
  }
  for (const key of keys) withdrawTurn(db, key, branch.wasAnswered ? 'rewound' : 'cancelled', at);
}

export interface Abandoned {
  rowIds: string[];
  /** False if the agent never answered, as when a prompt is cancelled with Esc. */
  wasAnswered: boolean;
}

const ROLE_OPENING =
  /^(?:#.{0,80}\n)?\W{0,20}(?:\w{1,20}[>:]\W{0,10})?(?:you(?: are|['’]re| will be)(?: now)? (?:an?|the|my|our|acting|tasked|responsible)\b|(?:you (?:will |should )?)?act as\b|your role\b|(?:imagine|pretend)(?: that)? you\b)/i;

const NAMED_ROLE_OPENING = /^You(?: are|['’]re) \p{Lu}/u;

/** Whether a prompt opens like "You are a code reviewer", which marks a program's run however long it gets. */
export function assignsRole(prompt: string): boolean {
  return ROLE_OPENING.test(prompt) || NAMED_ROLE_OPENING.test(prompt);
}
