// Carries out the page's actions, each in the store that has its facts.
import { parseKind } from '../../facts/facts';
import { requireFact } from '../../facts/find';
import { listRefusedNotes, markNotesAnswered } from '../../features/browse/refused-notes';
import type { Outcome } from '../../features/browse/shapes';
import { answerTension, findLockedLoser } from '../../features/edit/answer-tension';
import { approveFact } from '../../features/edit/by-user';
import type { Change } from '../../features/edit/change';
import { forgetFacts } from '../../features/edit/forget';
import { changeInEachStore, isGlobalId, withOwnerOf } from '../../features/edit/global';
import { editWithScope, type PlaceOptions, rememberWithScope } from '../../features/edit/remember';
import { restoreFacts } from '../../features/edit/restore';
import { confirmGuesses, rescopeFacts } from '../../features/edit/several';
import { updateTask } from '../../features/edit/task';
import { shareRevertibly } from '../../features/sharing/revertible-share';
import { Refusal } from '../../lib/errors';
import { toOneLine } from '../../lib/text/controls';
import type { Project } from '../../workspace/open';
import type { Action, ScopeFields } from './actions';
import type { Writes } from './own-changes';

type Performed = Omit<Outcome, 'change'> & Writes;
type ActionOf<Type> = Extract<Action, { type: Type }>;

export function performAction(project: Project, action: Exclude<Action, { type: 'undo' }>): Performed {
  switch (action.type) {
    case 'keep':
      return summarise(changeInEachStore(project, action.ids, confirmGuesses));
    case 'restore':
      return summarise(changeInEachStore(project, action.ids, restoreFacts));
    case 'forget': {
      const changes = changeInEachStore(project, action.ids, forgetFacts);
      const restored = changes.flatMap(({ facts }) => facts.filter(({ event }) => event === 'restored'));
      return { ...summarise(changes), restored: restored.map(({ fact }) => toOneLine(fact.text)) };
    }
    case 'rescope': {
      const own = action.ids.filter((id) => !isGlobalId(project, id));
      return summarise([rescopeFacts(project, own.length > 0 ? own : action.ids, toPlaceOptions(action.fields))]);
    }
    case 'share': {
      const writes = shareRevertibly(project, action.ids);
      return { ...writes, count: writes.changes.length, tensions: 0 };
    }
    case 'approve':
      // Approving also takes words as a hint, so an unknown id must be refused first.
      return summarise([
        withOwnerOf(project, action.id, (owner) => approveFact(owner, requireFact(owner, action.id).id)),
      ]);
    case 'edit':
      return summarise([editUnlessChanged(project, action)]);
    case 'move':
      return summarise([updateTask(project, action.id, { state: action.state })]);
    case 'acknowledge':
      return summarise([answerTension(project, action.id, 'acknowledged')]);
    case 'resolve':
      return summarise([resolveUnlessLocked(project, action)]);
    case 'keep-note':
      return keepNote(project, action.id);
    case 'dismiss-notes': {
      const refused = listRefusedNotes(project.db).map(({ key }) => key);
      const notes = refused.filter((key) => action.ids.includes(key));
      markNotesAnswered(project, notes, true);
      return { changes: [], notes, count: notes.length, tensions: 0 };
    }
  }
}

function summarise(changes: Change[]): Performed {
  const touched = changes.flatMap(({ facts }) => facts).filter(({ event }) => event !== 'unchanged');
  return {
    changes: changes.flatMap(({ id }) => id ?? []),
    // The facts that were named come first, before any that the change brought back or replaced.
    count: touched.filter(({ event }) => event === touched[0]?.event).length,
    tensions: changes.flatMap(({ tensions }) => tensions).filter(({ status }) => status === 'active').length,
  };
}

function editUnlessChanged(project: Project, { id, fields, seenAt }: ActionOf<'edit'>): Change {
  const { updatedAt } = withOwnerOf(project, id, (owner) => requireFact(owner, id));
  if (seenAt && seenAt !== updatedAt)
    throw new Refusal(`${id} has just been changed elsewhere, so nothing was saved`, 'Look at it, and save again.');
  const { path, branch, audience, ...own } = fields;
  return editWithScope(project, id, own, toPlaceOptions({ path, branch, audience }));
}

function toPlaceOptions({ path, branch, audience }: ScopeFields): PlaceOptions {
  const orNone = (given: string | undefined) => given?.trim() !== '' && given;
  const reach = audience && { personal: audience !== 'team', global: audience === 'global' };
  return { path: orNone(path), branch: orNone(branch), ...reach };
}

function resolveUnlessLocked(project: Project, { id, keep, replacesLocked }: ActionOf<'resolve'>): Change {
  const locked = findLockedLoser(project, id, keep);
  if (locked && !replacesLocked)
    throw new Refusal(`${locked.id} is a locked decision, so it was not replaced`, 'Choose again to be asked.');
  return answerTension(project, id, 'resolved', keep);
}

/** The note becomes a fact that the user has entered. */
function keepNote(project: Project, key: string): Performed {
  const note = listRefusedNotes(project.db).find((candidate) => candidate.key === key);
  if (!note) throw new Refusal('that note has been dealt with already', '`forge log` shows it.');
  const change = rememberWithScope(project, note.text, { kind: parseKind(note.kind) ?? 'lesson' }, {});
  markNotesAnswered(project, [key], true);
  return { ...summarise([change]), notes: [key] };
}
