import type { Command } from 'commander';
import { KINDS, type Kind } from '../../facts/facts';
import { readFacts } from '../../features/browse/read';
import { addCommand, createKindOption, inProject } from './options';
import { formatFact, type JsonOption, printResult, withEmptyMessage } from './output';

export function addListCommand(program: Command): void {
  addCommand(program, 'list', 'list the active facts')
    .addOption(createKindOption('only this kind'))
    .option('--all', 'also superseded, resolved and forgotten facts')
    .action((options: JsonOption & { kind?: Kind; all?: boolean }) =>
      inProject((project) => {
        const found = readFacts(project, options);
        const sortByKind = () => found.toSorted((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
        printResult(options, found, () => withEmptyMessage(sortByKind().map(formatFact), 'No facts yet.'));
      }),
    );
}
