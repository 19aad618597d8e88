import type { Amendment, Draft } from '../../facts/events';
import type { TaskState } from '../../facts/facts';
import { requireActive, requireFact } from '../../facts/find';
import { Refusal } from '../../lib/errors';
import type { Project } from '../../workspace/open';
import { draftEdit } from './amend';
import { type Change, commitChange } from './change';

interface TaskUpdate extends Pick<Amendment, 'text' | 'priority' | 'due'> {
  state?: TaskState;
}

/** With `expected`, changes the task only if it is still in that state. Only the agent's own tasks can be reworded here. */
export function updateTask(project: Project, id: string, update: TaskUpdate, expected?: TaskState): Change {
  const { state, text, priority, due } = update;
  return commitChange(project, () => {
    const task = requireFact(project, id);
    if (task.kind !== 'task')
      throw new Refusal(`${task.id} is a ${task.kind}, not a task`, '`forge task` lists the tasks.');
    if (task.status !== 'resolved') requireActive(task);
    if (expected && task.state !== expected) {
      throw new Refusal(
        `conflict: task ${task.id} is ${task.state}, not ${expected}, so nothing was changed`,
        `If your change still applies, give expected_status "${task.state}", or force.`,
      );
    }
    if (text && task.source.speaker === 'user')
      throw new Refusal(`${task.id} is in the user's words`, 'Only they can reword it, with `forge edit`.');
    const drafts: Draft[] = [];
    if (text || priority || due !== undefined)
      drafts.push(draftEdit(project.db, task, { text: text || undefined, priority, due }));
    if (state && state !== task.state) drafts.push({ type: 'moved', subject: task.id, state });
    return drafts.length > 0 ? drafts : task;
  });
}
