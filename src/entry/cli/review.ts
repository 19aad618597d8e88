import { formatRefusal } from '../../features/capture/note-messages';
import { applyReview, formatBatch, openReviewBatch } from '../../features/review/backlog';
import { toOneLine } from '../../lib/text/controls';
import { formatCount } from '../../lib/text/display';
import { inProject } from '../terminal/command';
import { type CommonOptions, colours, printResult } from '../terminal/output';
import { readTextArgument } from './input';

export async function runReview(options: CommonOptions & { apply?: string }): Promise<void> {
  const notes = options.apply === undefined ? undefined : await readTextArgument(options.apply, 'the file of notes');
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
