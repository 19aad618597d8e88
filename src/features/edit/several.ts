// Changes to several facts at once. Each is one change, which one undo takes back.

import type { Draft } from '../../facts/events';
import { requireFacts } from '../../facts/find';
import type { Project } from '../../workspace/open';
import { applyEdit } from './by-user';
import { type Change, commitChange, commitSteps } from './change';
import { toScopeFields } from './remember';
import type { ScopeOptions } from './scope';

/** Makes facts of the guesses among them. It approves no decision. */
export function confirmGuesses(project: Project, ids: string[]): Change {
  return commitChange(project, () =>
    requireFacts(project, ids)
      .filter(({ guess, status }) => guess && status === 'active')
      .map(({ id }): Draft => ({ type: 'confirmed', subject: id })),
  );
}

/** Leaves out the facts that no longer hold. If one of the others cannot take the scope, none does. */
export function rescopeFacts(project: Project, ids: string[], options: ScopeOptions): Change {
  return project.db.write(() =>
    commitSteps(project, (append) => {
      for (const fact of requireFacts(project, ids))
        if (fact.status === 'active') applyEdit(project, fact, toScopeFields(project, fact, options), append);
    }),
  );
}
