import { InvalidArgumentError, Option } from 'commander';
import { isDate } from '../../facts/extract/due-date';
import { CATEGORIES, KIND_NAMES, PRIORITIES, parseKind, STRENGTHS } from '../../facts/facts';
import type { ForgeCommand } from './command';

export function createKindOption(description: string): Option {
  return new Option('--kind <kind>', description).choices(KIND_NAMES).argParser((name) => {
    const kind = parseKind(name);
    if (!kind) throw new InvalidArgumentError(`Allowed choices are ${KIND_NAMES.join(', ')}.`);
    return kind;
  });
}

export function addTaskOptions(command: ForgeCommand): ForgeCommand {
  return command
    .addOption(new Option('--priority <priority>', "a task's priority").choices(PRIORITIES))
    .option('--due <date>', "a task's due date, as YYYY-MM-DD", (value) => {
      if (!isDate(value)) throw new InvalidArgumentError('Expected a real date, as YYYY-MM-DD.');
      return value;
    });
}

export function addFactOptions(command: ForgeCommand): ForgeCommand {
  return addTaskOptions(command)
    .option('--reason <text>', 'why it holds')
    .addOption(
      new Option('--strength <strength>', 'whether a rule is a must (hard) or a preference (soft)').choices(STRENGTHS),
    )
    .addOption(new Option('--category <category>', 'what a decision or a rule is about').choices(CATEGORIES));
}

export function addScopeOptions(command: ForgeCommand): ForgeCommand {
  return command
    .option('--path <path>', 'it holds only in this folder, which must exist')
    .option('--no-path', 'it holds in every folder')
    .option('--branch [name]', 'it holds only on this branch, which must exist (default: the one that is checked out)')
    .option('--no-branch', 'it holds on every branch')
    .option('--personal', 'it is your own preference, and is never shared')
    .option('--no-personal', 'it is for the team')
    .option('--global', 'it holds in all your projects, and is personal')
    .option('--no-global', 'it holds only in this project');
}

export function createLimitOption(defaultLimit: number | undefined, maxLimit?: number): Option {
  const description = `how many to show${maxLimit ? `, at most ${maxLimit}` : ''}${defaultLimit ? '' : ' (default: all)'}`;
  return new Option('-n, --limit <count>', description).default(defaultLimit).argParser((value) => {
    if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Expected a whole number above 0.');
    return Math.min(Number(value), maxLimit ?? Number.MAX_SAFE_INTEGER);
  });
}

export function parsePort(value: string): number {
  if (!/^\d+$/.test(value) || Number(value) > 65_535)
    throw new InvalidArgumentError('Expected a number from 0 to 65535.');
  return Number(value);
}
