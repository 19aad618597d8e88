import type { ForgeCommand } from '../terminal/command';
import { addBriefCommand } from './brief';
import { addCompactionsCommand } from './compactions';
import { addListCommand } from './list';
import { addLogCommand } from './log';
import { addSearchCommand } from './search';
import { addShowCommand } from './show';
import { addWhyCommand } from './why';

export function addReadingCommands(program: ForgeCommand): void {
  addBriefCommand(program);
  addListCommand(program);
  addSearchCommand(program);
  addShowCommand(program);
  addWhyCommand(program);
  addLogCommand(program);
  addCompactionsCommand(program);
}
