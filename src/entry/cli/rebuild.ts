import { rebuildFacts } from '../../features/rebuild/rebuild';
import { formatCount } from '../../lib/text/display';
import { addCommand, type ForgeCommand } from '../terminal/command';
import { type CommonOptions, printResult } from '../terminal/output';

export function addRebuildCommand(program: ForgeCommand): void {
  addCommand(program, 'rebuild', 'rebuild the facts and the search index from their history').actionInProject(
    (project, options: CommonOptions) => {
      const facts = rebuildFacts(project);
      printResult(options, { facts }, () => [`Rebuilt ${formatCount(facts, 'fact')} from the log.`]);
    },
  );
}
