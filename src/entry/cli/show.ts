import { InvalidArgumentError } from 'commander';
import { withOwnerOf } from '../../features/edit/global';
import { type Opened, openById } from '../../features/search/show';
import { formatOpened } from '../../features/search/show-rows';
import { toExplanationJson } from '../../features/search/why';
import { addCommand, type ForgeCommand } from '../terminal/command';
import { type CommonOptions, colours, printResult } from '../terminal/output';

export function addShowCommand(program: ForgeCommand): void {
  addCommand(program, 'show <id>', 'open a fact or a turn whole, with the turns around it')
    .description('`forge list`, `forge search` and `forge log` show the ids.')
    .option(
      '--offset <characters>',
      'where to start in a turn of over 16000 characters, which comes in pages',
      parseOffset,
    )
    .actionInProject((project, id: string, options: CommonOptions & { offset?: number }) => {
      const opened = withOwnerOf(project, id, (owner) => openById(owner, id, options.offset));
      printResult(options, toJson(opened), () => formatOpened(opened, colours));
    });
}

function parseOffset(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError('Expected a whole number.');
  return Number(value);
}

function toJson(opened: Opened) {
  if (opened.type === 'turn') {
    const { turn, ...rest } = opened;
    return { ...turn, ...rest };
  }
  const { type, explanation, ...turns } = opened;
  return { type, ...toExplanationJson(explanation), ...turns };
}
