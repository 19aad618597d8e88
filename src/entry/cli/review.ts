import { formatRefusal } from '../../features/capture/note-messages';
import { applyReview, formatBatch, openReviewBatch } from '../../features/review/backlog';
import { Refusal } from '../../lib/errors';
import { toOneLine } from '../../lib/text/controls';
import { decodeText } from '../../lib/text/decode';
import { formatCount } from '../../lib/text/display';
import { inProject } from '../terminal/command';
import { type CommonOptions, colours, printResult } from '../terminal/output';
import { readFileArgument } from './input';

export async function runReview(options: CommonOptions & { apply?: string }): Promise<void> {
  const notes = options.apply === undefined ? undefined : await readNotes(options.apply);
  await inProject((project) => {
    if (notes === undefined) {
      const batch = openReviewBatch(project);
      const closing = `${formatCount(batch.remaining, 'prompt')} left, these included. \`forge review --apply <file or ->\` takes the notes.`;
      const lines = batch.prompts.length > 0 ? [formatBatch(batch), '', closing] : ['There is nothing to review.'];
      return printResult(options, batch.prompts, () => lines);
    }
    const { notes: outcomes, closed, remaining } = applyReview(project, notes);
    const rows = outcomes.map(({ note: { kind, text, replaces = null }, factId = null, refusal = null }) => ({
      kind,
      text,
      replaces,
      factId,
      refusal,
    }));
    printResult(options, { notes: rows, closed, remaining }, () => [
      ...rows.flatMap((row, index) => [
        ...(row.factId ? [`${colours.green('kept')}  ${colours.cyan(row.factId)}  ${toOneLine(row.text)}`] : []),
        ...(row.refusal ? [formatRefusal({ ...row, scope: outcomes[index]?.note.scope })] : []),
      ]),
      `${closed > 0 ? `Closed a batch of ${formatCount(closed, 'prompt')}` : 'No batch was open'}; ${remaining} left.`,
    ]);
  });
}

async function readNotes(argument: string): Promise<string> {
  const bytes = await readFileArgument(argument, 'the notes');
  try {
    return decodeText(bytes);
  } catch {
    throw new Refusal('the notes are not valid UTF-8, so none was applied', 'Save them as UTF-8.');
  }
}
