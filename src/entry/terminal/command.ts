import { Command, type Help } from 'commander';
import { openGlobalMemory } from '../../features/edit/global';
import { formatSkippedFiles, listSkippedFiles } from '../../features/sharing/take-in';
import { takeMoveNotice } from '../../features/upgrade/place';
import type { Project } from '../../workspace/open';
import { withProject } from '../project';
import { HELP_LAYOUT } from './help';
import { warn } from './output';

/** A commander command with the steps that most of Forge's commands share. */
export class ForgeCommand extends Command {
  override createCommand(name?: string): ForgeCommand {
    return new ForgeCommand(name);
  }

  override createHelp(): Help {
    return Object.assign(super.createHelp(), HELP_LAYOUT);
  }

  addCommonOptions(): this {
    return this.option('--json', 'print JSON').option('-y, --yes', 'go ahead without asking');
  }

  /** Like `action`, with the open project as a first argument. */
  actionInProject<Args extends unknown[]>(run: (project: Project, ...args: Args) => unknown): this {
    return this.action(async (...args) => void (await inProject((project) => run(project, ...(args as Args)))));
  }
}

/** `summary` is the command's line in the list of commands. A `.description()` adds to it in the command's own help. */
export function addCommand(parent: ForgeCommand, usage: string, summary: string, isDefault = false): ForgeCommand {
  return parent.command(usage, { isDefault }).summary(summary).addCommonOptions();
}

/** Runs `work` on the facts for all projects, wherever the user is. */
export async function inGlobalMemory<Result>(work: (global: Project) => Result | Promise<Result>): Promise<Result> {
  const global = openGlobalMemory();
  try {
    return await work(global);
  } finally {
    global.db.close();
  }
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
