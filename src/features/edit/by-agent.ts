// What an agent may save or change through MCP, and on whose authority.

import { compareScopes, pickScope } from '../../facts/compare/scope';
import type { Amendment, Draft } from '../../facts/events';
import { readKindFields } from '../../facts/extract/statement';
import { type Fact, isAgentsOwn, isApproved, type Kind, type Source, type Statement } from '../../facts/facts';
import { normaliseId, requireActive, requireFact } from '../../facts/find';
import { globalFactById } from '../../facts/global';
import { createIdMaker, stampChange } from '../../facts/ids';
import { checkNote, NO_EVIDENCE } from '../../facts/notes/check';
import { buildEvidence, type Evidence } from '../../facts/notes/evidence';
import { keepNote, PURGED } from '../../facts/notes/keep';
import type { ClaimedScope } from '../../facts/notes/label';
import { isPurged } from '../../facts/privacy/purge-markers';
import { latestNonStandingTurns } from '../../facts/tables/authorship';
import { appendEvents } from '../../facts/tables/events';
import { findFactsAbout } from '../../facts/tables/facts';
import { logNote } from '../../facts/tables/notes';
import { gatherEvidence } from '../../facts/turns/exchanges';
import { Refusal } from '../../lib/errors';
import { parseSentence } from '../../lib/language/sentence';
import { keepLettersAndDigits } from '../../lib/text/terms';
import type { Database } from '../../store/database';
import { latestUserTurnsAnywhere } from '../../store/turns';
import { branchAt } from '../../workspace/locate';
import type { Project } from '../../workspace/open';
import { type Change, commitChange, reportUnchanged, summariseChange, validateFactText } from './change';
import { isGlobalId } from './global';
import { applyScopeOptions } from './scope';

const QUOTABLE_TURNS = 400;
const RECENT_TURNS = 4;
// Below the user's facts, so that what the agent saved gives way to them in a brief.
const AGENT_FACT_CONFIDENCE = 0.6;
const SAME_TEXT_CANDIDATES = 20;

export interface ToolNote extends Pick<Amendment, 'reason'> {
  kind: Kind;
  text: string;
  /** Words of the user's that it rests on, which may be older than their last few turns. */
  quote?: string;
  replaces?: string;
  scope?: ClaimedScope;
}

/** A note that passes the check is the user's fact. One that rests on nothing they said is kept as the agent's own. */
export function saveNote(project: Project, { kind, quote, ...given }: ToolNote): Change & { notice?: string } {
  const { db } = project;
  const text = validateFactText(project.db, given.text);
  const fields = given.reason ? { reason: validateFactText(project.db, given.reason) } : {};
  const { path, thisBranch, personal } = given.scope ?? {};
  // A path or a branch that does not exist is refused, whoever's fact this turns out to be.
  const ownScope = pickScope(applyScopeOptions(project, {}, { path, branch: thisBranch, personal }));
  const scope = { ...given.scope, path: ownScope.appliesTo?.path };
  return db.write(() => {
    const { change, at } = stampChange();
    const old = given.replaces === undefined ? undefined : requireActive(requireAnyFact(project, given.replaces));
    const candidates = findEvidence(db, quote);
    const context = { candidates, at, change, branch: branchAt(project.checkout) };
    // A reason is shown with the fact, so one that the user did not give is dropped.
    const isUsersReason = candidates.some(({ wholeText }) =>
      keepLettersAndDigits(wholeText).includes(keepLettersAndDigits(fields.reason ?? '')),
    );
    const { factId, refusal, turnKey, drafts } = keepNote(
      db,
      { kind, text, replaces: old?.id, scope },
      context,
      isUsersReason ? fields : {},
    );
    if (factId && refusal) throw explainUsersFact(old?.id);
    if (factId) {
      const logged = { key: change, sessionId: null, turnKey: turnKey ?? null, at, kind, text, factId };
      logNote(db, { ...logged, replaces: old?.id ?? null, refusal: null }, false);
      return drafts.length > 0 ? summariseChange(project, drafts, []) : reportUnchanged(requireFact(project, factId));
    }
    if (refusal !== NO_EVIDENCE) throw explainRefusal(refusal);
    if (restsOnScriptedOrWithdrawnTurn(db, kind, text))
      throw explainRefusal('those words came from a script, or were taken back');
    if (old && (!isAgentsOwn(old) || old.edited || isApproved(old))) throw explainUsersFact(old.id);
    const own = draftAgentFact(project, kind, text, { ...fields, ...ownScope }, change, at);
    const replacing: Draft[] =
      old && old.id !== own.subject ? [{ type: 'superseded', subject: old.id, by: own.subject }] : [];
    appendEvents(db, change, at, [own, ...replacing]);
    const notice = "It rests on nothing that the user said, so it is kept as yours and not as the user's.";
    return { ...summariseChange(project, [own, ...replacing], []), notice };
  });
}

export function retireFact(project: Project, id: string, quote: string | undefined): Change {
  const { db } = project;
  return db.write(() => {
    const fact = requireActive(requireAnyFact(project, id));
    if (fact.appliesTo?.everywhere) throw explainRefusal(`${fact.id} holds in all the user's projects`);
    if (fact.kind === 'task') throw new Refusal(`${fact.id} is a task`, 'Change it with forge_task.');
    const context = { candidates: findEvidence(db, quote), ...stampChange(), branch: null };
    const { refusal, drafts } = keepNote(db, { kind: 'done', text: '', replaces: fact.id }, context);
    if (refusal) throw isApproved(fact) || fact.source.author ? explainRefusal(refusal) : explainUsersFact(fact.id);
    return summariseChange(project, drafts, []);
  });
}

export function addTask(project: Project, wording: string, fields: Pick<Amendment, 'priority' | 'due'>): Change {
  const text = validateFactText(project.db, wording);
  const given = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
  return commitChange(project, () => {
    const { change, at } = stampChange();
    if (isPurged(project.db, { kind: 'reply', text, at, promptId: null })) throw explainRefusal(PURGED);
    return [
      draftAgentFact(project, 'task', text, { ...given, branch: branchAt(project.checkout) ?? undefined }, change, at),
    ];
  });
}

/** An agent may name a global fact to make an exception to it in this project, and can never change it. */
function requireAnyFact(project: Project, id: string): Fact {
  return (isGlobalId(project, id) && globalFactById(normaliseId(id))) || requireFact(project, id);
}

/** The user's latest turn that holds the quote or, with no quote, their last few turns. */
function findEvidence(db: Database, quote: string | undefined): Evidence[] {
  const wanted = keepLettersAndDigits(quote ?? '');
  if (!wanted) return gatherEvidence(db, latestUserTurnsAnywhere(db, RECENT_TURNS));
  const turn = latestUserTurnsAnywhere(db, QUOTABLE_TURNS).find(({ text }) =>
    keepLettersAndDigits(text).includes(wanted),
  );
  return gatherEvidence(db, turn ? [turn] : []);
}

/** Such a note is refused. If it were kept as the agent's own, those words would still reach later briefs. */
function restsOnScriptedOrWithdrawnTurn(db: Database, kind: Kind, text: string): boolean {
  const turns = latestNonStandingTurns(db, RECENT_TURNS);
  const candidates = turns.map((turn) => buildEvidence(turn));
  return 'evidence' in checkNote({ kind, text }, candidates);
}

function draftAgentFact(
  { db }: Project,
  kind: Kind,
  text: string,
  fields: Amendment,
  change: string,
  at: string,
): Draft {
  const source: Source = { sessionId: null, promptId: null, speaker: 'agent', at };
  const same = findFactsAbout(db, text, SAME_TEXT_CANDIDATES).find(
    (fact) =>
      fact.source.speaker === 'agent' &&
      fact.source.sessionId === null &&
      fact.kind === kind &&
      !isApproved(fact) &&
      compareScopes(fact, fields) === 'same' &&
      fact.text === text,
  );
  if (same) return { type: 'repeated', subject: same.id, quote: text, source };
  const confidence = kind === 'task' ? 1 : AGENT_FACT_CONFIDENCE;
  const statement: Statement = {
    kind,
    text,
    quote: text,
    confidence,
    ...readKindFields(kind, parseSentence(text), at),
    ...fields,
  };
  return { type: 'added', subject: createIdMaker(db, change)(), statement, source };
}

/** Rewords a refusal, which is written for the user, for the agent that reads it. */
function explainRefusal(reason = ''): Refusal {
  const forAgent = reason.replace(/\byour\b/, "the user's").replace(/\byou\b/, 'the user');
  return new Refusal(
    `nothing was changed, because ${forAgent}`,
    'Only the user can do that, with `forge remember`, `edit` or `forget`.',
  );
}

function explainUsersFact(id: string | undefined): Refusal {
  return new Refusal(`${id} is the user's`, 'Give as `quote` the later words in which they changed it, or ask them.');
}
