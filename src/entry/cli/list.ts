import { KINDS, type Kind } from '../../facts/facts';
import { readFacts } from '../../features/browse/read';
import { addCommand, type ForgeCommand } from '../terminal/command';
import { createKindOption } from '../terminal/options';
import { type CommonOptions, formatFact, printResult, withEmptyMessage } from '../terminal/output';

export function addListCommand(program: ForgeCommand): void {
  addCommand(program, 'list', 'list the active facts')
    .addOption(createKindOption('only this kind'))
    .option('--all', 'also superseded, resolved and forgotten facts')
    .actionInProject((project, options: CommonOptions & { kind?: Kind; all?: boolean }) => {
      const found = readFacts(project, options);
      const sortByKind = () => found.toSorted((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
      printResult(options, found, () => withEmptyMessage(sortByKind().map(formatFact), 'No facts yet.'));
    });
}
