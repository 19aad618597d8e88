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
  const check = new Option(
    '--check',
    'exit with 1 if a pass would change anything; writes nothing, and calls no model',
  );
  const undo = new Option('--undo', 'take back the last pass, unless its files have changed since; goes back up to 20');
  const resolveHelp =
    "when a lesson contradicts a skill: supersede (replace the skill's sentence), narrow (add an exception) or branch (make a second skill); <lesson or skill>=<choice> settles only that one";
  return addCommand(program, 'distill', 'turn recurring lessons into skills for the agent')
    .description(
      'One run is called a pass. It reads the lessons in the memory and under project-memory/lesson-learned/, and writes a skill where two or more share a theme. It never changes the body of a skill that a person has edited. If you have chosen a model, that writes the plan, also for --dry-run.',
    )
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
