// Turns that an agent passes on through MCP.

import { makeLookupKeys } from '../../facts/compare/lookup-keys';
import { type Fact, isAgentsOwn } from '../../facts/facts';
import { stampChange } from '../../facts/ids';
import { findFactsInForce } from '../../facts/in-force';
import { harvestNotes } from '../../facts/notes/harvest';
import { parseNotes } from '../../facts/notes/parse';
import { CUT_MARK, MAX_TURN_CHARACTERS, makeStorable } from '../../facts/privacy/storable';
import { scriptedExchanges } from '../../facts/tables/authorship';
import { eventsOfChange } from '../../facts/tables/events';
import { storeTurn } from '../../facts/turns/store-turn';
import { extractTypedText } from '../../hosts/authorship';
import type { CallerHooks } from '../../hosts/host';
import { findTranscript, mayRunHooks } from '../../hosts/hosts';
import { Refusal } from '../../lib/errors';
import { parseSentence } from '../../lib/language/sentence';
import { DAY_MS } from '../../lib/text/display';
import { keepLettersAndDigits } from '../../lib/text/terms';
import { dateNewTurn } from '../../store/clock';
import type { Database } from '../../store/database';
import {
  closeIdleSessions,
  closeSession,
  listSessionsSince,
  SESSION_GAP_MS,
  sessionById,
  touchSession,
} from '../../store/sessions';
import { type EndReason, MCP_SESSION_PREFIX, type Session, type Speaker, type Turn } from '../../store/turn';
import { latestPrompts, latestTurn } from '../../store/turns';
import { branchAt } from '../../workspace/locate';
import type { Project } from '../../workspace/open';
import { readState } from '../../workspace/state';
import { type Change, summariseChange } from '../edit/change';
import { buildBrief, markBriefShown } from '../recall/recall';
import { takeReminders } from '../recall/reminders/remind';
import { takeRefusalNotice } from './note-messages';

const RECENT_PROMPTS = 50;
const MATCHES = 5;
const MATCHED_CHARACTERS = 2000;

export interface Relayed extends Change {
  speaker: Speaker;
  stored: boolean;
  /** What the user said earlier that bears on it. */
  matches: Fact[];
  notices: string[];
  /** Given with the first turn of a session that got no brief from a hook. */
  brief?: string;
}

const timeAgo = (ms: number) => new Date(Date.now() - ms).toISOString();
const isOpen = ({ endReason }: Session) => endReason === null;

export function relayTurn(project: Project, wording: string, givenSpeaker: Speaker, hooks: CallerHooks): Relayed {
  const { db } = project;
  const typed = givenSpeaker === 'user' ? extractTypedText(wording) : undefined;
  const text = makeStorable(db, typed ?? wording);
  if (!text) throw new Refusal('there is no text to keep', 'Give the turn as `text`.');
  return db.write(() => {
    const hooked = findHookedSessions(project, hooks);
    const taken = findTurnStoredByHook(
      project,
      [...hooked, ...findSessionsOfUnknownHost(db, hooks)],
      text,
      givenSpeaker,
    );
    if (taken) {
      const change = summariseChange(project, eventsOfChange(db, taken.key), []);
      const notices = ['A hook already took this turn.'];
      return {
        ...change,
        speaker: givenSpeaker,
        stored: false,
        matches: findMatchingFacts(project, text, change),
        notices,
      };
    }
    // Hooks see all that the user types, so what they have not seen is the agent's.
    const speaker = hooked.length > 0 || typed === undefined ? 'agent' : givenSpeaker;
    const notices = speaker === givenSpeaker ? [] : ["The user did not type this, so it is kept as the agent's words."];
    const { change: key, at: now } = stampChange();
    const branch = branchAt(project.checkout);
    closeIdleSessions(db, timeAgo(SESSION_GAP_MS));
    const current = findRelayedSession(project);
    const sessionId = current?.id ?? MCP_SESSION_PREFIX + key;
    const at = dateNewTurn(db, sessionId, now);
    touchSession(db, sessionId, at, branch);
    const brief = current || hooked.length > 0 ? undefined : buildBrief(project, 'start', { sessionId });
    if (brief) markBriefShown(project, sessionId, 'start', brief);

    const kind = speaker === 'user' ? 'prompt' : 'reply';
    const storedTurn = storeTurn(db, { key, sessionId, promptId: null, kind, text, at }, branch);
    if (storedTurn) notices.push(...takeReminders(db, sessionId, storedTurn).split('\n').filter(Boolean));
    else notices.push('The user had these words erased, so they were not kept.');
    if (text.includes(CUT_MARK)) notices.push(`Only ${MAX_TURN_CHARACTERS} characters were kept.`);
    // Where hooks run, they take the notes from the reply itself.
    const notes = speaker === 'agent' && hooked.length === 0 ? parseNotes(text) : [];
    const noted = harvestNotes(db, { notes, author: 'agent', sessionId, promptId: null, at, branch });
    notices.push(...(takeRefusalNotice(db, sessionId)?.split('\n') ?? []));
    const drafts = [storedTurn, ...noted].flatMap((outcome) => outcome?.drafts ?? []);
    const change = summariseChange(project, drafts, storedTurn?.toApprove ?? []);
    const matches = findMatchingFacts(project, text, change);
    return { ...change, speaker, stored: storedTurn !== undefined, matches, notices, brief: brief?.text || undefined };
  });
}

/** Ends the session that turns were relayed to, and the one that hooks are feeding. Says which of them there were. */
export function endRelayedSession(
  project: Project,
  reason: EndReason,
  hooks: CallerHooks,
): { relayed: boolean; hooked: boolean } {
  return project.db.write(() => {
    const [relayed, hooked] = [findRelayedSession(project), findHookedSessions(project, hooks).find(isOpen)];
    for (const session of [relayed, hooked]) if (session) closeSession(project.db, session.id, reason);
    return { relayed: relayed !== undefined, hooked: hooked !== undefined };
  });
}

function findRelayedSession({ db, checkout }: Project): Session | undefined {
  const branch = branchAt(checkout);
  return listSessionsSince(db, timeAgo(SESSION_GAP_MS), 'mcp').find(
    (session) => isOpen(session) && session.branch === branch,
  );
}

/** The sessions in which hooks may be capturing the same conversation. */
function findHookedSessions(project: Project, hooks: CallerHooks): Session[] {
  const { db } = project;
  if (!mayRunHooks(hooks, readState(project))) return [];
  if (typeof hooks === 'object') {
    if (hooks.sessionId) return [sessionById(db, hooks.sessionId) ?? []].flat();
    return listSessionsSince(db, timeAgo(DAY_MS), 'hooks').filter(({ id }) =>
      hooks.host.transcripts?.findBySession(id),
    );
  }
  // Closed sessions count too: one turn can outlast the idle limit, and the agent can close its own session.
  if (hooks === 'supported') return listSessionsSince(db, timeAgo(DAY_MS), 'hooks');
  return listRunningHookSessions(db);
}

function listRunningHookSessions(db: Database): Session[] {
  return listSessionsSince(db, timeAgo(SESSION_GAP_MS), 'hooks').filter(isOpen);
}

/** Only a transcript shows which host a session belongs to, and a client may write it after its first tool call. */
function findSessionsOfUnknownHost(db: Database, hooks: CallerHooks): Session[] {
  if (typeof hooks !== 'object' || hooks.sessionId) return [];
  return listRunningHookSessions(db).filter(({ id }) => !findTranscript(id));
}

/** The speaker's recent turn that contains this text. */
function findTurnStoredByHook({ db }: Project, sessions: Session[], text: string, speaker: Speaker): Turn | undefined {
  const normalise = (said: string) => ` ${keepLettersAndDigits(said) || said} `;
  const wanted = normalise(text);
  return sessions
    .flatMap(({ id }) => (speaker === 'user' ? listUsersTurns(db, id) : (latestTurn(db, id, ['reply']) ?? [])))
    .find((turn) => normalise(turn.text).includes(wanted));
}

/** A headless run's only prompt is among them, although it is not the user's standing word. */
function listUsersTurns(db: Database, sessionId: string): Turn[] {
  const prompts = latestPrompts(db, sessionId, RECENT_PROMPTS);
  if (prompts.length === 0) return scriptedExchanges(db, sessionId).filter(({ kind }) => kind !== 'reply');
  return [...prompts, latestTurn(db, sessionId, ['feedback', 'answer']) ?? []].flat();
}

function findMatchingFacts({ db, checkout }: Project, text: string, { facts }: Change): Fact[] {
  const added = facts.filter(({ event }) => event === 'added').map(({ fact }) => fact.id);
  const keys = makeLookupKeys([parseSentence(text.slice(0, MATCHED_CHARACTERS))]);
  return findFactsInForce(db, keys, MATCHES + added.length, { branch: branchAt(checkout), paths: [] })
    .filter((fact) => !added.includes(fact.id) && !isAgentsOwn(fact) && !fact.guess)
    .slice(0, MATCHES);
}
