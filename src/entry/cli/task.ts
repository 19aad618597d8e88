import type { Command } from 'commander';
import type { Amendment } from '../../facts/events';
import { readFacts } from '../../features/browse/read';
import { rememberFact } from '../../features/edit/by-user';
import { updateTask } from '../../features/edit/task';
import { pickFactFields } from './edit';
import { addCommand, addTaskOptions, inProject } from './options';
import { formatFact, type JsonOption, printResult, reportChange, withEmptyMessage } from './output';

const STATE_COMMANDS = [
  ['start', 'in_progress', 'mark a task as in progress'],
  ['done', 'done', 'mark a task as done'],
  ['drop', 'dropped', 'cancel a task'],
] as const;

export function addTaskCommand(program: Command): void {
  const task = program.command('task').description('list, add, start, finish or drop tasks');
  addCommand(task, 'list', 'list the open tasks (the default)', true)
    .option('--all', 'also finished and dropped tasks')
    .action((options: JsonOption & { all?: boolean }) =>
      inProject((project) => {
        const tasks = readFacts(project, { kind: 'task', all: options.all });
        printResult(options, tasks, () => withEmptyMessage(tasks.map(formatFact), 'No open tasks.'));
      }),
    );
  addTaskOptions(addCommand(task, 'add <text...>', 'add a task')).action(
    (words: string[], options: JsonOption & Amendment) =>
      inProject((project) =>
        reportChange(options, rememberFact(project, words.join(' '), { ...pickFactFields(options), kind: 'task' })),
      ),
  );
  for (const [name, state, description] of STATE_COMMANDS) {
    addCommand(task, `${name} <id>`, description).action((id: string, options: JsonOption) =>
      inProject((project) => reportChange(options, updateTask(project, id, { state }))),
    );
  }
}
