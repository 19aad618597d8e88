import type { Fact } from '../../facts/facts';
import { readTensions } from '../../features/browse/read';
import { answerTension, findLockedLoser } from '../../features/edit/answer-tension';
import { Refusal } from '../../lib/errors';
import { toOneLine } from '../../lib/text/controls';
import { addCommand, type ForgeCommand } from '../terminal/command';
import { type CommonOptions, formatTension, printResult, reportChange, withEmptyMessage } from '../terminal/output';
import { askYesOrNo, canAsk } from './prompts';

export function addTensionsCommand(program: ForgeCommand): void {
  const group = program
    .command('tensions')
    .summary('list and settle conflicts between facts')
    .description('A tension is a pair of facts that contradict each other. Both stand until you settle it.');
  addCommand(group, 'list', 'list the tensions that are not resolved (the default)', true)
    .option('--all', 'also resolved tensions')
    .actionInProject((project, options: CommonOptions & { all?: boolean }) => {
      const found = readTensions(project, options.all === true);
      printResult(options, found, () => withEmptyMessage(found.flatMap(formatTension), 'No tensions.'));
    });
  addCommand(group, 'ack <id>', 'keep both facts, and stop telling the agent of the conflict').actionInProject(
    (project, id: string, options: CommonOptions) => reportChange(options, answerTension(project, id, 'acknowledged')),
  );
  addCommand(group, 'resolve <id>', 'close a tension; both facts stand unless you keep only one')
    .option('--keep <fact-id>', 'the fact that holds; it replaces the other, after a question if that is locked')
    .actionInProject(async (project, id: string, options: CommonOptions & { keep?: string }) => {
      const locked = findLockedLoser(project, id, options.keep);
      if (locked && !options.yes) await confirmReplacing(locked, options);
      reportChange(options, answerTension(project, id, 'resolved', options.keep));
    });
}

async function confirmReplacing({ id, text }: Fact, options: CommonOptions): Promise<void> {
  if (canAsk(options) && (await askYesOrNo(`"${toOneLine(text)}" is locked. Replace it?`))) return;
  throw new Refusal(`${id} is a locked decision, so it was not replaced`, 'Add --yes to replace it.');
}
