import { readTensions } from '../../features/browse/read';
import { answerTension } from '../../features/edit/by-user';
import { addCommand, type ForgeCommand } from '../terminal/command';
import { type CommonOptions, formatTension, printResult, reportChange, withEmptyMessage } from '../terminal/output';

export function addTensionsCommand(program: ForgeCommand): void {
  const group = program.command('tensions').description('list, acknowledge or resolve facts that conflict');
  addCommand(group, 'list', 'list the tensions that are not resolved (the default)', true)
    .option('--all', 'also resolved tensions')
    .actionInProject((project, options: CommonOptions & { all?: boolean }) => {
      const found = readTensions(project, options.all === true);
      printResult(options, found, () => withEmptyMessage(found.flatMap(formatTension), 'No tensions.'));
    });
  addCommand(group, 'ack <id>', 'note a tension as known: briefs and reminders drop it').actionInProject(
    (project, id: string, options: CommonOptions) => reportChange(options, answerTension(project, id, 'acknowledged')),
  );
  addCommand(group, 'resolve <id>', 'close a tension; both facts stand unless you keep only one')
    .option('--keep <fact-id>', 'the fact that holds; it supersedes the other')
    .actionInProject((project, id: string, options: CommonOptions & { keep?: string }) =>
      reportChange(options, answerTension(project, id, 'resolved', options.keep)),
    );
}
