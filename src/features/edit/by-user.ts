import { pickScope } from '../../facts/compare/scope';
import type { Amendment, Draft } from '../../facts/events';
import { speaksOfChange } from '../../facts/extract/extract';
import { cutLimitPhrases } from '../../facts/extract/limit-phrases';
import { inferKind, readKindFields } from '../../facts/extract/statement';
import { type Fact, isApproved, type Scope, type Statement } from '../../facts/facts';
import { normaliseId, requireActive, requireDecision, requireFact } from '../../facts/find';
import { planRestoreOutside } from '../../facts/history/predecessors';
import { promptOfCommand, stampChange } from '../../facts/ids';
import { makeStorable } from '../../facts/privacy/storable';
import { appendEvents } from '../../facts/tables/events';
import { factById } from '../../facts/tables/facts';
import { applyProposal, storeTurn } from '../../facts/turns/store-turn';
import { Refusal } from '../../lib/errors';
import { Sentence } from '../../lib/language/sentence';
import { branchAt } from '../../workspace/locate';
import type { Project } from '../../workspace/open';
import { draftEdit, validateFields } from './amend';
import { type Change, commitChange, commitSteps, reportUnchanged, summariseChange, validateFactText } from './change';
import { planTensionsOfEdit } from './conflicts';
import { refuseTask } from './global';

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
