import type { Command } from 'commander';
import { readTensions } from '../../features/browse/read';
import { answerTension } from '../../features/edit/by-user';
import { addCommand, inProject } from './options';
import { formatTension, type JsonOption, printResult, reportChange, withEmptyMessage } from './output';

export function addTensionsCommand(program: Command): void {
  const group = program.command('tensions').description('list, acknowledge or resolve facts that conflict');
  addCommand(group, 'list', 'list the tensions that are not resolved (the default)', true)
    .option('--all', 'also resolved tensions')
    .action((options: JsonOption & { all?: boolean }) =>
      inProject((project) => {
        const found = readTensions(project, options.all === true);
        printResult(options, found, () => withEmptyMessage(found.flatMap(formatTension), 'No tensions.'));
      }),
    );
  addCommand(group, 'ack <id>', 'note a tension as known: briefs and reminders drop it').action(
    (id: string, options: JsonOption) =>
      inProject((project) => reportChange(options, answerTension(project, id, 'acknowledged'))),
  );
  addCommand(group, 'resolve <id>', 'close a tension; both facts stand unless you keep only one')
    .option('--keep <fact-id>', 'the fact that holds; it supersedes the other')
    .action((id: string, options: JsonOption & { keep?: string }) =>
      inProject((project) => reportChange(options, answerTension(project, id, 'resolved', options.keep))),
    );
}
