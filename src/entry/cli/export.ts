import { once } from 'node:events';
import type { Command } from 'commander';
import { exportLog } from '../../features/export/export';
import { toTerminalSafeJson } from '../../lib/text/display';
import { addCommand, inProject } from './options';

export function addExportCommand(program: Command): void {
  addCommand(program, 'export', 'print the whole log as JSON Lines').action(() =>
    inProject(async (project) => {
      for (const entry of exportLog(project)) {
        if (!process.stdout.write(`${toTerminalSafeJson(entry)}\n`)) await once(process.stdout, 'drain');
      }
    }),
  );
}
