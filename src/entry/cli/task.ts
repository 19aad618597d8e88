import type { Amendment } from '../../facts/events';
import { readFacts } from '../../features/browse/read';
import { rememberFact } from '../../features/edit/by-user';
import { updateTask } from '../../features/edit/task';
import { addCommand, type ForgeCommand } from '../terminal/command';
import { addTaskOptions } from '../terminal/options';
import { type CommonOptions, formatFact, printResult, reportChange, withEmptyMessage } from '../terminal/output';
import { pickFactFields } from './edit';

const STATE_COMMANDS = [
  ['start', 'in_progress', 'mark a task as in progress'],
  ['done', 'done', 'mark a task as done'],
  ['drop', 'dropped', 'cancel a task'],
] as const;

export function addTaskCommand(program: ForgeCommand): void {
  const task = program.command('task').summary('list, add, start, finish or drop tasks');
  addCommand(task, 'list', 'list the open tasks (the default)', true)
    .option('--all', 'also finished and dropped tasks')
    .actionInProject((project, options: CommonOptions & { all?: boolean }) => {
      const tasks = readFacts(project, { kind: 'task', all: options.all });
      printResult(options, tasks, () => withEmptyMessage(tasks.map(formatFact), 'No open tasks.'));
    });
  addTaskOptions(addCommand(task, 'add <text...>', 'add a task')).actionInProject(
    (project, words: string[], options: CommonOptions & Amendment) =>
      reportChange(options, rememberFact(project, words.join(' '), { ...pickFactFields(options), kind: 'task' })),
  );
  for (const [name, state, description] of STATE_COMMANDS) {
    addCommand(task, `${name} <id>`, description).actionInProject((project, id: string, options: CommonOptions) =>
      reportChange(options, updateTask(project, id, { state })),
    );
  }
}
