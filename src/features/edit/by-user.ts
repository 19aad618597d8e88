import { coversScope, pickScope, wouldReplaceLocked } from '../../facts/compare/scope';
import type { Amendment, Draft, MemoryEvent } from '../../facts/events';
import { speaksOfChange } from '../../facts/extract/extract';
import { cutLimitPhrases } from '../../facts/extract/limit-phrases';
import { inferKind, readKindFields } from '../../facts/extract/statement';
import { type Fact, isApproved, type Scope, type Statement } from '../../facts/facts';
import { normaliseId, requireActive, requireDecision, requireFact } from '../../facts/find';
import { planRestoreOutside } from '../../facts/history/predecessors';
import { promptOfCommand, stampChange } from '../../facts/ids';
import { makeStorable } from '../../facts/privacy/storable';
import { appendEvents, eventsOfChange, hasImported, latestChange } from '../../facts/tables/events';
import { factById } from '../../facts/tables/facts';
import { allTensions } from '../../facts/tables/tensions';
import { applyProposal, storeTurn } from '../../facts/turns/store-turn';
import { Refusal } from '../../lib/errors';
import { Sentence } from '../../lib/language/sentence';
import { toOneLine } from '../../lib/text/controls';
import type { Database } from '../../store/database';
import { branchAt } from '../../workspace/locate';
import type { Project } from '../../workspace/open';
import { draftEdit, validateFields } from './amend';
import { type Change, commitChange, commitSteps, reportUnchanged, summariseChange, validateFactText } from './change';
import { planTensionsOfEdit } from './conflicts';
import { findOwnGlobalChange, refuseTask, withGlobalMemory } from './global';

/** Stores text as if the user had typed it to the agent. */
export function addUserTurn(project: Project, text: string): Change & { key: string } {
  const safe = makeStorable(project.db, text);
  if (!safe) throw new Refusal('there is no text to keep', 'Give the turn in quotation marks.');
  return project.db.write(() => {
    const { change: key, at } = stampChange();
    const turn = { key, sessionId: null, promptId: null, kind: 'prompt', text: safe, at } as const;
    const stored = storeTurn(project.db, turn, branchAt(project.checkout));
    return { ...summariseChange(project, stored?.drafts ?? [], stored?.toApprove ?? []), key };
  });
}

export function rememberFact(project: Project, wording: string, fields: Amendment, scope: Scope = {}): Change {
  const text = validateFactText(project.db, wording);
  const { change, at } = stampChange();
  const sentence = new Sentence(scope.appliesTo ? cutLimitPhrases(text, null).rest : text);
  const kind = fields.kind ?? inferKind(sentence);
  if (scope.appliesTo?.everywhere) refuseTask(kind);
  const branch = kind === 'task' ? (branchAt(project.checkout) ?? undefined) : undefined;
  const own = { ...readKindFields(kind, sentence, at), ...validateFields(project.db, kind, fields) };
  const statement: Statement = {
    kind,
    text,
    quote: text,
    confidence: 1,
    origin: 'entered',
    branch,
    ...own,
    ...pickScope(scope),
  };
  const proposal = { ...statement, reverses: speaksOfChange(sentence) };
  return project.db.write(() => {
    const source = { ...promptOfCommand(), speaker: 'user', at } as const;
    const { drafts, toApprove } = applyProposal(project.db, proposal, change, {
      source,
      branch: branchAt(project.checkout),
      justSaid: [],
    });
    // If the fact exists already, the options that were given edit it.
    const known = drafts[0]?.type === 'repeated' ? factById(project.db, drafts[0].subject) : undefined;
    const wanted = { ...fields, personal: known?.personal && scope.personal === false ? false : undefined };
    const differs = Object.entries(wanted).some(
      ([name, value]) => value !== undefined && Reflect.get(known ?? {}, name) !== value,
    );
    const edits = known && differs ? [draftEdit(project.db, known, wanted)] : [];
    appendEvents(project.db, change, at, edits);
    return {
      ...summariseChange(project, edits.length > 0 ? edits : drafts, toApprove),
      ...(drafts.length > 0 && { id: change }),
    };
  });
}

export function editFact(project: Project, id: string, fields: Amendment): Change {
  return project.db.write(() => {
    const fact = requireActive(requireFact(project, id));
    if (Object.values(fields).every((value) => value === undefined)) return reportUnchanged(fact);
    return commitSteps(project, (append) => applyEdit(project, fact, fields, append));
  });
}

/** The steps of one edit, for `commitSteps`. */
export function applyEdit(project: Project, fact: Fact, fields: Amendment, append: (drafts: Draft[]) => void): void {
  const { db } = project;
  append([draftEdit(db, fact, fields), ...(fields.appliesTo ? planRestoreOutside(db, fact.id, fields) : [])]);
  append(planTensionsOfEdit(db, fact, requireFact(project, fact.id)));
}

/** Marks a decision as decided, or confirms a guess of another kind. Only the user can do this. */
export function approveFact(project: Project, idOrHint: string): Change {
  return commitChange(project, () => {
    const named = factById(project.db, normaliseId(idOrHint));
    if (named?.guess && named.kind !== 'decision') return [{ type: 'confirmed', subject: requireActive(named).id }];
    const fact = requireDecision(project, idOrHint, (decision) => !isApproved(decision));
    return isApproved(fact) ? fact : [{ type: 'approved', subject: fact.id }];
  });
}

export function lockDecision(project: Project, idOrHint: string): Change {
  return commitChange(project, () => {
    const fact = requireDecision(project, idOrHint, ({ commitment }) => commitment !== 'locked');
    return fact.commitment === 'locked' ? fact : [{ type: 'locked', subject: fact.id }];
  });
}

/** The locked decision that keeping only `keep` would replace. The user is asked before that. */
export function findLockedLoser({ db }: Project, tensionId: string, keep: string | undefined): Fact | undefined {
  const tension = allTensions(db).find(({ id, status }) => id === normaliseId(tensionId) && status !== 'resolved');
  const keptId = factById(db, normaliseId(keep ?? ''))?.id;
  const kept = tension?.facts.find(({ id }) => id === keptId);
  return kept && tension?.facts.find((other) => wouldReplaceLocked(kept, other));
}

/** With `keep`, the tension's other fact is superseded; without, both stand. */
export function answerTension(project: Project, id: string, type: 'acknowledged' | 'resolved', keep?: string): Change {
  return commitChange(project, () => {
    const tension = allTensions(project.db).find((candidate) => candidate.id === normaliseId(id));
    if (!tension) throw new Refusal(`no tension has the id "${toOneLine(id)}"`, '`forge tensions` shows the ids.');
    if (tension.status === 'resolved' || tension.status === type) return [];
    const answer: Draft = { type, subject: tension.id };
    const [older, newer] = tension.facts;
    if (keep === undefined) {
      if (type !== 'resolved' || !older.sharedIn || !newer.sharedIn) return [answer];
      const keptBeside = [...(newer.keptBeside ?? []), older.id];
      return [answer, { type: 'kept', subject: newer.id, amendment: { keptBeside } }];
    }
    const keptId = factById(project.db, normaliseId(keep))?.id;
    if (keptId !== older.id && keptId !== newer.id)
      throw new Refusal(`"${toOneLine(keep)}" is not part of this tension`, `Keep ${older.id} or ${newer.id}.`);
    const [kept, other] = keptId === older.id ? [older, newer] : [newer, older];
    // An exception takes the wider fact's place only where both hold.
    if (!coversScope(kept, other)) return [answer];
    const amendment = other.sharedIn ? { keptOver: [...new Set(kept.keptOver).add(other.id)] } : undefined;
    return [
      answer,
      { type: 'superseded', subject: other.id, by: kept.id },
      { type: 'kept', subject: kept.id, over: other.id, amendment },
    ];
  });
}

/** Takes back the latest change: one command, or all that one turn did. Returns what it took back, with each fact's text. */
export function undoLatestChange(project: Project): Undone[] {
  const { db } = project;
  return db.write(() => {
    const target = latestChange(db);
    const global = findOwnGlobalChange(project);
    if (global && global.at >= (eventsOfChange(db, target ?? '')[0]?.at ?? '')) {
      // A fact that moved between the stores is one change in both.
      const here = eventsOfChange(db, global.change).length > 0 ? takeBack(db, global.change) : [];
      return [
        ...withGlobalMemory(undefined, (owner) => owner.db.write(() => takeBack(owner.db, global.change))),
        ...here,
      ];
    }
    if (!target && hasImported(db))
      throw new Refusal(
        'the latest change is an import, and undo cannot take that back',
        '`forge forget <id>` takes out a fact.',
      );
    if (!target) throw new Refusal('there is nothing to undo', '`forge log` shows what has happened.');
    return takeBack(db, target);
  });
}

type Undone = { event: MemoryEvent; text: string | undefined };

function takeBack(db: Database, target: string): Undone[] {
  const undone = eventsOfChange(db, target).map((event) => ({ event, text: factById(db, event.subject)?.text }));
  const { change, at } = stampChange();
  appendEvents(db, change, at, [{ type: 'undone', subject: target }]);
  return undone;
}
