import type { Command } from 'commander';
import { rebuildFacts } from '../../features/rebuild/rebuild';
import { formatCount } from '../../lib/text/display';
import { addCommand, inProject } from './options';
import { type JsonOption, printResult } from './output';

export function addRebuildCommand(program: Command): void {
  addCommand(program, 'rebuild', 'work the facts out again from the log').action((options: JsonOption) =>
    inProject((project) => {
      const facts = rebuildFacts(project);
      printResult(options, { facts }, () => [`Rebuilt ${formatCount(facts, 'fact')} from the log.`]);
    }),
  );
}
