import { type Command, InvalidArgumentError, Option } from 'commander';
import { MIN_AGE_DAYS } from '../../features/skills/lesson-files';
import { CHOICES, type Choice } from '../../features/skills/planning/choices';
import { addCommand } from './options';
import type { JsonOption } from './output';

export type DistillOptions = JsonOption & {
  yes?: boolean;
  dryRun?: boolean;
  minAge: number;
  apply?: string;
  undo?: boolean;
  check?: boolean;
  /** `about` names a lesson or a skill, or is empty for every conflict. */
  resolve: { about: string; choice: Choice }[];
};

export function declareDistillCommand(program: Command): Command {
  return addCommand(program, 'distill', 'turn recurring lessons into skills that the agent loads by itself')
    .option('--dry-run', 'print the plan, and write nothing')
    .addOption(
      new Option('--apply <file>', 'apply a plan that an agent or a person wrote; - for standard input').conflicts(
        'resolve',
      ),
    )
    .option('--min-age <days>', 'how old a lesson must be', parseDays, MIN_AGE_DAYS)
    .addOption(
      new Option('--resolve <choice>', `settle conflicts: ${CHOICES.join(', ')}; <lesson or skill>=<choice> for some`)
        .argParser(collectResolution)
        .default([], 'ask'),
    )
    .addOption(
      new Option('--check', 'exit 1 if a pass is due, and write nothing').conflicts(['apply', 'dryRun', 'resolve']),
    )
    .addOption(
      new Option('--undo', 'restore the files as they were before the last pass').conflicts([
        'apply',
        'dryRun',
        'check',
        'resolve',
      ]),
    );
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
