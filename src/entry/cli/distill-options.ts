import { InvalidArgumentError, Option } from 'commander';
import { MIN_AGE_DAYS } from '../../features/skills/lesson-files';
import { CHOICES, type Choice } from '../../features/skills/planning/choices';
import { addCommand, type ForgeCommand } from '../terminal/command';
import type { CommonOptions } from '../terminal/output';

export type DistillOptions = CommonOptions & {
  minAge: number;
  apply?: string;
  undo?: boolean;
  check?: boolean;
  /** `about` names a lesson or a skill, or is empty for every conflict. */
  resolve: { about: string; choice: Choice }[];
};

export function declareDistillCommand(program: ForgeCommand): ForgeCommand {
  const apply = new Option('--apply <file>', 'apply a plan that an agent or a person wrote; - for standard input');
  const check = new Option('--check', 'exit 1 if a pass is due, and write nothing');
  const undo = new Option('--undo', 'restore the files as they were before the last pass');
  const resolveHelp = `settle conflicts: ${CHOICES.join(', ')}; <lesson or skill>=<choice> for some`;
  return addCommand(program, 'distill', 'turn recurring lessons into skills that the agent loads by itself')
    .option('--dry-run', 'print the plan, and write nothing')
    .addOption(apply.conflicts('resolve'))
    .option('--min-age <days>', 'how old a lesson must be', parseDays, MIN_AGE_DAYS)
    .addOption(new Option('--resolve <choice>', resolveHelp).argParser(collectResolution).default([], 'ask'))
    .addOption(check.conflicts(['apply', 'dryRun', 'resolve']))
    .addOption(undo.conflicts(['apply', 'dryRun', 'check', 'resolve']));
}

function parseDays(value: string): number {
  if (!/^\d+d?$/.test(value)) throw new InvalidArgumentError('Expected a whole number of days.');
  return Number.parseInt(value, 10);
}

function collectResolution(value: string, earlier: DistillOptions['resolve']): DistillOptions['resolve'] {
  const split = value.lastIndexOf('=');
  const choice = CHOICES.find((name) => name === value.slice(split + 1));
  if (!choice)
    throw new InvalidArgumentError(`Expected one of ${CHOICES.join(', ')}, alone or after "<lesson or skill>=".`);
  return [...earlier, { about: value.slice(0, Math.max(0, split)), choice }];
}
