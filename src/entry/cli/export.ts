import { once } from 'node:events';
import { exportLog } from '../../features/export/export';
import { toTerminalSafeJson } from '../../lib/text/controls';
import type { Project } from '../../workspace/open';
import { addCommand, type ForgeCommand, inGlobalMemory, inProject } from '../terminal/command';

export function addExportCommand(program: ForgeCommand): void {
  addCommand(program, 'export', 'print the whole log as JSON Lines')
    .option('--global', 'that of the facts for all your projects')
    .action(({ global }: { global?: boolean }) => (global ? inGlobalMemory : inProject)(printLog));
}

async function printLog(project: Project): Promise<void> {
  for (const entry of exportLog(project)) {
    if (!process.stdout.write(`${toTerminalSafeJson(entry)}\n`)) await once(process.stdout, 'drain');
  }
}
