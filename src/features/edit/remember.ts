// `remember` and `edit` with the options that say where a fact holds.

import type { Amendment } from '../../facts/events';
import { type Fact, isAgentsOwn } from '../../facts/facts';
import { requireActive, requireFact } from '../../facts/find';
import { Refusal } from '../../lib/errors';
import type { Project } from '../../workspace/open';
import { draftEdit } from './amend';
import { editFact, rememberFact } from './by-user';
import { type Change, validateFactText } from './change';
import { EVERYWHERE, isGlobalId, moveFact, refuseTask, withGlobalMemory } from './global';
import { applyScopeOptions, readScopeFromWords, type ScopeOptions } from './scope';

export interface PlaceOptions extends ScopeOptions {
  global?: boolean;
  /** Where a relative path starts. */
  cwd?: string;
}

/** An option takes precedence over the fact's own words, such as "in packages/api". */
export function rememberWithScope(project: Project, wording: string, fields: Amendment, options: PlaceOptions): Change {
  if (options.global) return rememberEverywhere(project, wording, fields, options);
  const scope = applyScopeOptions(project, readScopeFromWords(project, wording), options, options.cwd);
  return rememberFact(project, wording, fields, scope);
}

/** `project` is the one that the user is in, if any. */
export function rememberEverywhere(
  project: Project | undefined,
  wording: string,
  fields: Amendment,
  options: ScopeOptions,
): Change {
  refuseLimits(options);
  const { text = wording, ...concealed } = project ? concealFields(project, { ...fields, text: wording }) : fields;
  return withGlobalMemory(project, (global) => rememberFact(global, text, concealed, EVERYWHERE));
}

/** For fields that go to the global store. Only the project knows the secrets that were redacted in it. */
function concealFields({ db }: Project, fields: Amendment): Amendment {
  const conceal = (words: string | undefined) => words && validateFactText(db, words);
  return { ...fields, text: conceal(fields.text), reason: conceal(fields.reason) };
}

export function editWithScope(project: Project, id: string, fields: Amendment, options: PlaceOptions): Change {
  const hasFields = Object.values(fields).some((value) => value !== undefined);
  const planEdit = (owner: Project, fact: Fact) => (hasFields ? [draftEdit(owner.db, fact, fields)] : []);
  if (isGlobalId(project, id)) {
    return withGlobalMemory(project, (global) => {
      const fact = requireActive(requireFact(global, id));
      if (options.global !== false) {
        refuseLimits(options);
        refuseTask(fields.kind ?? fact.kind);
        return editFact(global, id, concealFields(project, fields));
      }
      const scope = applyScopeOptions(project, { personal: true }, options, options.cwd);
      return moveFact(global, project, fact, scope, planEdit(project, fact));
    });
  }
  const fact = requireActive(requireFact(project, id));
  if (options.global) {
    refuseLimits(options);
    refuseTask(fields.kind ?? fact.kind);
    if (isAgentsOwn(fact))
      throw new Refusal(`${fact.id} is the agent's own`, 'Say it yourself with `forge remember --global`.');
    return withGlobalMemory(project, (global) => moveFact(project, global, fact, EVERYWHERE, planEdit(project, fact)));
  }
  return editFact(project, id, { ...fields, ...toScopeFields(project, fact, options) });
}

/** The fields by which an edit gives one of the project's facts the scope that the options ask for. */
export function toScopeFields(project: Project, fact: Fact, options: PlaceOptions): Amendment {
  if (options.personal && fact.source.author)
    throw new Refusal(`${fact.id} is a teammate's`, 'State your own with `forge remember --personal`.');
  const { appliesTo, personal } = applyScopeOptions(project, fact, options, options.cwd);
  const isPlaced = options.path !== undefined || options.branch !== undefined;
  return { ...(isPlaced && { appliesTo }), ...(options.personal !== undefined && { personal }) };
}

function refuseLimits({ path, branch, personal }: ScopeOptions): void {
  if (path || branch || personal === false)
    throw new Refusal(
      'a global fact is personal, and has no path or branch',
      'Leave out one of the options. `forge edit <id> --no-global` moves a global fact into this project.',
    );
}
