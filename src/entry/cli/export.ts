import { once } from 'node:events';
import { exportLog } from '../../features/export/export';
import { toTerminalSafeJson } from '../../lib/text/controls';
import { addCommand, type ForgeCommand } from '../terminal/command';

export function addExportCommand(program: ForgeCommand): void {
  addCommand(program, 'export', 'print the whole log as JSON Lines').actionInProject(async (project) => {
    for (const entry of exportLog(project)) {
      if (!process.stdout.write(`${toTerminalSafeJson(entry)}\n`)) await once(process.stdout, 'drain');
    }
  });
}
