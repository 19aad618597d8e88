import { addUserTurn } from '../../features/edit/by-user';
import { type Change, summariseChange } from '../../features/edit/change';
import { readChosenProvider } from '../../features/model/consent';
import type { Project } from '../../workspace/open';
import { addCommand, type ForgeCommand } from '../terminal/command';
import { type CommonOptions, formatChange, printResult, warn } from '../terminal/output';
import { reportConflicts } from './conflicts';

export function addTurnCommand(program: ForgeCommand): void {
  addCommand(program, 'turn <text...>', 'take in text as if you had typed it to the agent')
    .description(
      'The text is stored, and makes a fact only if it plainly states one. To be sure of a fact, use `forge remember`.',
    )
    .actionInProject(async (project, words: string[], options: CommonOptions) => {
      const local = addUserTurn(project, words.join(' '));
      const change = readChosenProvider(project) ? await addModelChanges(project, local) : local;
      const changes = change.facts.map(({ event, fact }) => ({ event, ...fact }));
      const value = { facts: changes, tensions: change.tensions, toApprove: change.toApprove };
      printResult(options, value, () => formatChange(change, 'Kept as a turn; it gave no fact.'));
      reportConflicts(project, options, change);
    });
}

/** Has the model read the turn too, and adds its changes to those of the local rules. */
async function addModelChanges(project: Project, local: Change & { key: string }): Promise<Change> {
  const { drafts, failure } = await (await import('../../features/model/refine')).refineTurnNow(project, local.key);
  if (failure) warn(`forge: ${failure.cause}, so only the local rules read this turn. ${failure.cure}`);
  const { facts, tensions } = summariseChange(project, drafts, []);
  const unaffected = local.facts.filter(({ fact }) => !facts.some((other) => other.fact.id === fact.id));
  return { facts: [...unaffected, ...facts], tensions: [...local.tensions, ...tensions], toApprove: local.toApprove };
}
