// What an agent may save or change, and on whose authority.
import { passagesOf } from '../extract/passages';
import { plainKind } from '../extract/plain';
import { fieldsOf } from '../extract/statement';
import { sentenceOf } from '../language/sentence';
import { type Amendment, type Draft, quoteOf } from '../memory/events';
import { type Fact, isApproved, type Kind, type Source, type Statement, type TaskState } from '../memory/facts';
import { lookupKeys } from '../memory/lookup';
import { positionOf } from '../memory/position';
import { relationOf } from '../memory/relation';
import { clientsId, speakerOf } from '../memory/turns';
import { appendEvents, eventsOfChange, hasEvents } from '../store/events';
import { factById, relatedFacts } from '../store/facts';
import { recentTurns } from '../store/turns';
import { oneLine } from '../text/display';
import { shortId } from '../text/hash';
import { shared, squeezed, termsOf } from '../text/terms';
import { type Change, commit, described, entered } from './change';
import { Refusal } from './errors';
import { requireActive, requireFact } from './find';
import { branchAt } from './locate';
import type { Project } from './open';
import { isPurged } from './purge-markers';
import { admit } from './record';
import { stamp } from './stamp';

const QUOTABLE_TURNS = 400;
// Below what counts as firm, so a note gives way to the user's facts in a brief.
const NOTE_CONFIDENCE = 0.6;
const SAME_TEXT_CANDIDATES = 20;

export interface Note extends Pick<Amendment, 'reason' | 'priority' | 'due'> {
  kind: Kind;
  text: string;
  quote?: string;
  replaces?: string;
}

/** A whole sentence of the user's. */
interface Evidence {
  sentence: string;
  source: Source;
}

/** Saves a fact as the agent's, or as the user's if they said its quote. */
export function saveNote(project: Project, note: Note): Change {
  const { db } = project;
  const text = entered(note.text);
  return db.write(() => {
    const { change, at } = stamp();
    if (isPurged(db, { kind: 'reply', text, at, promptId: null }))
      throw new Refusal('the user had these words erased', 'Leave them out of the memory.');
    const evidence = evidenceFor(project, note.quote);
    const old = note.replaces === undefined ? undefined : replaceable(project, note.replaces, evidence);
    const drafts = evidence
      ? admit(db, asUsers(project, note, text, evidence), change, evidence.source, []).drafts
      : addAsAgents(project, statementOf(project, note, text, at), change, at);
    const by = drafts.find(({ type }) => type === 'added' || type === 'repeated')?.subject;
    if (old && by && by !== old.id && factById(db, old.id)?.status === 'active') {
      const superseded: Draft = { type: 'superseded', subject: old.id, by };
      appendEvents(db, change, at, [superseded]);
      drafts.push(superseded);
    }
    return described(project, drafts, []);
  });
}

export function retireNote(project: Project, id: string, quote: string | undefined): Change {
  return commit(project, () => {
    const evidence = evidenceFor(project, quote);
    return [{ type: 'superseded', subject: replaceable(project, id, evidence).id, quote: evidence?.sentence }];
  });
}

export interface TaskUpdate extends Pick<Amendment, 'text' | 'priority' | 'due'> {
  state?: TaskState;
}

/** With `expected`, changes the task only if it is still in that state. */
export function updateTask(project: Project, id: string, update: TaskUpdate, expected: TaskState | undefined): Change {
  const { state, text, priority, due } = update;
  return commit(project, () => {
    const task = requireFact(project, id);
    if (task.kind !== 'task')
      throw new Refusal(`${task.id} is a ${task.kind}, not a task`, 'List the tasks for their ids.');
    if (task.status !== 'resolved') requireActive(task);
    if (expected && task.state !== expected) {
      throw new Refusal(
        `conflict: task ${task.id} is ${task.state}, not ${expected}, so nothing was changed`,
        `If your change still applies, give expected_status "${task.state}", or force.`,
      );
    }
    if (text && task.source.speaker === 'user')
      throw new Refusal(`${task.id} is in the user's words`, 'Only they can reword it, with `forge edit`.');
    const amendment = { ...(text && { text: entered(text) }), ...(priority && { priority }), ...(due && { due }) };
    const drafts: Draft[] = [];
    if (Object.keys(amendment).length > 0) drafts.push({ type: 'edited', subject: task.id, amendment });
    if (state && state !== task.state) drafts.push({ type: 'moved', subject: task.id, state });
    return drafts.length > 0 ? drafts : task;
  });
}

function statementOf(project: Project, { kind, reason, priority, due }: Note, text: string, at: string): Statement {
  const branch = branchAt(project.checkout) ?? undefined;
  return {
    kind,
    text,
    quote: text,
    confidence: kind === 'task' ? 1 : NOTE_CONFIDENCE,
    ...fieldsOf(kind, sentenceOf(text), at),
    ...(reason && { reason: entered(reason) }),
    ...(kind === 'task' && { branch, ...(priority && { priority }), ...(due && { due }) }),
  };
}

/**
 * A quote lends a note no more weight than the user's sentence has by itself.
 * The agent's wording stands only if it adds nothing to that sentence, and does not turn it round.
 */
function asUsers(project: Project, note: Note, wording: string, { sentence, source }: Evidence): Statement {
  const isNegative = (text: string) => positionOf({ kind: 'lesson', text, confidence: 1 }).negative;
  const [terms, said] = [termsOf(wording), sentenceOf(sentence)];
  const isFaithful = shared(said.terms, terms).join() === terms.join() && isNegative(wording) === isNegative(sentence);
  const isUnsure = said.isQuestion || said.has('hedge', 'report');
  const plain = plainKind(said);
  const kind = plain ?? (isUnsure ? 'exploration' : note.kind);
  const text = isFaithful && (plain || (!isUnsure && !said.has('negation'))) ? wording : entered(sentence);
  const statement = statementOf(project, { ...note, kind, reason: undefined }, text, source.at);
  return { ...statement, quote: sentence, confidence: plain ? 1 : NOTE_CONFIDENCE };
}

function addAsAgents({ db }: Project, statement: Statement, change: string, at: string): Draft[] {
  const { kind, text } = statement;
  const source: Source = { sessionId: null, promptId: null, speaker: 'agent', at };
  const same = relatedFacts(db, lookupKeys([sentenceOf(text)]), SAME_TEXT_CANDIDATES).find(
    (fact) =>
      fact.source.speaker === 'agent' &&
      fact.source.sessionId === null &&
      fact.kind === kind &&
      !isApproved(fact) &&
      fact.text === text,
  );
  let id = shortId(change);
  while (hasEvents(db, id)) id = shortId(change + id);
  const drafts: Draft[] = [
    same
      ? { type: 'repeated', subject: same.id, quote: text, source }
      : { type: 'added', subject: id, statement, source },
  ];
  appendEvents(db, change, at, drafts);
  return drafts;
}

/** Pasted text is no evidence, nor is a single word, nor what the user has since taken back. */
function evidenceFor({ db }: Project, quote: string | undefined): Evidence | undefined {
  const wanted = ` ${squeezed(quote ?? '')} `;
  if (termsOf(wanted).length < 2) return undefined;
  const holds = (text: string) => ` ${squeezed(text)} `.includes(wanted);
  const turn = recentTurns(db, QUOTABLE_TURNS).findLast(({ kind, text }) => speakerOf(kind) === 'user' && holds(text));
  if (!turn) return undefined;
  const passages = passagesOf(turn.text).map(({ sentence }) => sentence.text);
  // Always whole sentences: a part of one can say the opposite.
  const sentence = [...passages, ...passages.slice(1).map((next, index) => `${passages[index]} ${next}`)].find(holds);
  if (!sentence) return undefined;
  const isTakenBack = eventsOfChange(db, turn.key).some(
    (event) =>
      (event.type === 'added' || event.type === 'repeated') &&
      holds(quoteOf(event) ?? '') &&
      factById(db, event.subject)?.status !== 'active',
  );
  const source: Source = {
    sessionId: clientsId(turn.sessionId),
    promptId: turn.promptId,
    speaker: 'user',
    at: turn.at,
  };
  return isTakenBack ? undefined : { sentence: oneLine(sentence), source };
}

/** The agent may replace its own notes. A fact of the user's takes later words of theirs that go back on it. */
function replaceable(project: Project, id: string, evidence: Evidence | undefined): Fact {
  const fact = requireActive(requireFact(project, id));
  if (isApproved(fact))
    throw new Refusal(
      `${fact.id} is ${fact.commitment}`,
      'Only the user can change it, with `forge edit` or `forge forget`.',
    );
  if (fact.kind === 'task') throw new Refusal(`${fact.id} is a task`, 'Change it with forge_task.');
  if (fact.source.speaker === 'agent' && !fact.edited) return fact;
  if (evidence && evidence.source.at > fact.updatedAt && turnsAwayFrom(evidence.sentence, fact)) return fact;
  throw new Refusal(
    `${fact.id} is the user's`,
    'Give as `quote` the later words in which they changed it, or ask them.',
  );
}

function turnsAwayFrom(text: string, fact: Fact): boolean {
  const said = sentenceOf(text);
  if (said.isQuestion || said.has('hedge', 'report')) return false;
  const relation = relationOf(positionOf({ kind: 'decision', text, confidence: 1 }), positionOf(fact), false);
  if (relation) return relation !== 'repeats';
  const isOnSubject = shared(lookupKeys([said]), lookupKeys([sentenceOf(fact.text)])).length > 0;
  return isOnSubject && said.has('reversal', 'retraction', 'cancellation', 'permission', 'dismissal');
}
