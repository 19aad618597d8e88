import { once } from 'node:events';
import { exportLog } from '../../features/export/export';
import { toTerminalSafeJson } from '../../lib/text/controls';
import type { Project } from '../../workspace/open';
import { addCommand, type ForgeCommand, inGlobalMemory, inProject } from '../terminal/command';

export function addExportCommand(program: ForgeCommand): void {
  addCommand(program, 'export', 'print the turns, facts and their history as JSON Lines')
    .description(
      "Save it to a file as a backup, or for `forge import` on another machine. It holds your prompts and the agent's replies.",
    )
    .option('--global', 'print the facts for all your projects instead')
    .action(({ global }: { global?: boolean }) => (global ? inGlobalMemory : inProject)(printLog));
}

async function printLog(project: Project): Promise<void> {
  for (const entry of exportLog(project)) {
    if (!process.stdout.write(`${toTerminalSafeJson(entry)}\n`)) await once(process.stdout, 'drain');
  }
}
