import { type Command, InvalidArgumentError, Option } from 'commander';
import { isDate } from '../../facts/extract/due-date';
import { CATEGORIES, KIND_NAMES, PRIORITIES, parseKind, STRENGTHS } from '../../facts/facts';
import { formatSkippedFiles, listSkippedFiles } from '../../features/sharing/take-in';
import { takeMoveNotice } from '../../features/upgrade/place';
import type { Project } from '../../workspace/open';
import { withProject } from '../project';
import { warn } from './output';
import { addCommonOptions } from './program';

export function addCommand(parent: Command, usage: string, description: string, isDefault = false): Command {
  return addCommonOptions(parent.command(usage, { isDefault }).description(description));
}

export function createKindOption(description: string): Option {
  return new Option('--kind <kind>', description).choices(KIND_NAMES).argParser((name) => {
    const kind = parseKind(name);
    if (!kind) throw new InvalidArgumentError(`Allowed choices are ${KIND_NAMES.join(', ')}.`);
    return kind;
  });
}

export function addTaskOptions(command: Command): Command {
  return command
    .addOption(new Option('--priority <priority>', "a task's priority").choices(PRIORITIES))
    .option('--due <date>', "a task's due date, as YYYY-MM-DD", (value) => {
      if (!isDate(value)) throw new InvalidArgumentError('Expected a real date, as YYYY-MM-DD.');
      return value;
    });
}

export function addFactOptions(command: Command): Command {
  return addTaskOptions(command)
    .option('--reason <text>', 'why')
    .addOption(new Option('--strength <strength>', "a constraint's strength").choices(STRENGTHS))
    .addOption(new Option('--category <category>', "a decision's or constraint's category").choices(CATEGORIES));
}

export function createLimitOption(defaultLimit: number | undefined, maxLimit: number): Option {
  return new Option('-n, --limit <count>', 'how many to show').default(defaultLimit).argParser((value) => {
    if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Expected a whole number above 0.');
    return Math.min(Number(value), maxLimit);
  });
}

/** Runs `work` in the current project, after warning of anything that needs the user's attention there. */
export async function inProject<Result>(work: (project: Project) => Result | Promise<Result>): Promise<Result> {
  const onStillWaiting = ({ message }: Error) => warn(`forge: some turns are still waiting, because ${message}.`);
  return withProject(process.cwd(), onStillWaiting, (project) => {
    const moved = takeMoveNotice(project);
    if (moved) warn(moved);
    for (const line of formatSkippedFiles(listSkippedFiles(project))) warn(`forge: ${line}`);
    return work(project);
  });
}
