import type { Command } from 'commander';
import type { Amendment } from '../../facts/events';
import { readFacts, readTensions } from '../../features/browse/read';
import { answerTension, moveTask, rememberFact } from '../../features/edit/by-user';
import { fieldsIn } from './edit';
import { inProject, subcommand, withTaskFields } from './options';
import { factRow, type JsonOption, orElse, report, reportChange, tensionRows } from './output';

const MOVES = [
  ['start', 'in_progress', 'mark a task as in progress'],
  ['done', 'done', 'mark a task as done'],
  ['drop', 'dropped', 'cancel a task'],
] as const;

type ListOptions = JsonOption & { all?: boolean };

export function addTaskCommands(program: Command): void {
  const task = program.command('task').description('list, add, start, finish or drop tasks');
  subcommand(task, 'list', 'list the open tasks (the default)', true)
    .option('--all', 'also finished and dropped tasks')
    .action((options: ListOptions) =>
      inProject((project) => {
        const tasks = readFacts(project, { kind: 'task', all: options.all });
        report(options, tasks, () => orElse(tasks.map(factRow), 'No open tasks.'));
      }),
    );
  withTaskFields(subcommand(task, 'add <text...>', 'add a task')).action(
    (words: string[], options: JsonOption & Amendment) =>
      inProject((project) =>
        reportChange(options, rememberFact(project, words.join(' '), { ...fieldsIn(options), kind: 'task' })),
      ),
  );
  for (const [name, state, description] of MOVES) {
    subcommand(task, `${name} <id>`, description).action((id: string, options: JsonOption) =>
      inProject((project) => reportChange(options, moveTask(project, id, state))),
    );
  }
}

export function addTensionCommands(program: Command): void {
  const group = program.command('tensions').description('list, acknowledge or resolve facts that conflict');
  subcommand(group, 'list', 'list the tensions that are not resolved (the default)', true)
    .option('--all', 'also resolved tensions')
    .action((options: ListOptions) =>
      inProject((project) => {
        const found = readTensions(project, options.all === true);
        report(options, found, () => orElse(found.flatMap(tensionRows), 'No tensions.'));
      }),
    );
  subcommand(group, 'ack <id>', 'note a tension as known: briefs and reminders drop it').action(
    (id: string, options: JsonOption) =>
      inProject((project) => reportChange(options, answerTension(project, id, 'acknowledged'))),
  );
  subcommand(group, 'resolve <id>', 'close a tension; both facts stand unless you keep only one')
    .option('--keep <fact-id>', 'the fact that holds; it supersedes the other')
    .action((id: string, options: JsonOption & { keep?: string }) =>
      inProject((project) => reportChange(options, answerTension(project, id, 'resolved', options.keep))),
    );
}
