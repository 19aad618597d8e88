import { KINDS, type Kind } from '../../facts/facts';
import { readGlobalFacts } from '../../facts/global';
import { listFacts } from '../../facts/tables/facts';
import { readFactsWithGlobal } from '../../features/browse/read';
import { addCommand, type ForgeCommand, inProject } from '../terminal/command';
import { createKindOption } from '../terminal/options';
import { type CommonOptions, formatFact, printResult, withEmptyMessage } from '../terminal/output';

export function addListCommand(program: ForgeCommand): void {
  addCommand(program, 'list', 'list the facts that hold now, with their ids')
    .description(
      'Each row has an id, a kind and the text. A rule is listed as a constraint, and a decision as leaning until you approve it.',
    )
    .addOption(createKindOption('only this kind'))
    .option('--all', 'also replaced, closed and forgotten facts')
    .option('--global', 'only the facts for all your projects')
    .action(async (options: CommonOptions & { kind?: Kind; all?: boolean; global?: boolean }) => {
      const found = options.global
        ? readGlobalFacts((db) => listFacts(db, options))
        : await inProject((project) => readFactsWithGlobal(project, options));
      const sortByKind = () => found.toSorted((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
      printResult(options, found, () => withEmptyMessage(sortByKind().map(formatFact), 'No facts yet.'));
    });
}
