import { forgetFactsAnywhere } from '../../features/edit/forget';
import { withOwnerOf } from '../../features/edit/global';
import { restoreFact } from '../../features/edit/restore';
import { addCommand, type ForgeCommand } from '../terminal/command';
import { START_HERE } from '../terminal/help';
import { type CommonOptions, formatChange, printResult } from '../terminal/output';
import { runPurge } from './forget-purge';

export function addForgetAndRestoreCommands(program: ForgeCommand): void {
  addCommand(program, 'forget <id...>', 'take facts out of the memory')
    .description(
      'They leave briefs and searches, and any fact that they replaced holds again. `forge list` shows the ids, and `forge restore` brings a fact back.',
    )
    .helpGroup(START_HERE)
    .option(
      '--purge',
      'erase their words from disk, for good; also takes ids of turns, or one string. It asks before it erases several facts, or the same words in other turns',
    )
    .actionInProject((project, ids: string[], options: CommonOptions & { purge?: boolean }) => {
      if (options.purge) return runPurge(project, ids, options);
      const change = forgetFactsAnywhere(project, ids);
      const named = change.facts.flatMap(({ event, fact }) => (event === 'restored' ? [] : fact));
      return printResult(options, ids.length > 1 || named.length > 1 ? named : named[0], () =>
        formatChange(change, ''),
      );
    });

  addCommand(program, 'restore <id>', 'bring back a forgotten or replaced fact')
    .description(
      "It replaces whatever took its place. If that is locked or a teammate's, both stand, and `forge tensions` lists them. `forge list --all` shows the ids.",
    )
    .actionInProject((project, id: string, options: CommonOptions) => {
      const change = withOwnerOf(project, id, (owner) => restoreFact(owner, id));
      printResult(options, change.facts[0]?.fact, () => formatChange(change, ''));
    });
}
