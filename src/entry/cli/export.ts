import { once } from 'node:events';
import type { Command } from 'commander';
import { exportLog } from '../../features/export/export';
import { rebuildFacts } from '../../features/rebuild/rebuild';
import { formatCount, toTerminalSafeJson } from '../../lib/text/display';
import { inProject, subcommand } from './options';
import { type JsonOption, report } from './output';

export function addMovingCommands(program: Command): void {
  subcommand(program, 'import [path...]', "take in this project's past sessions; or transcripts, or an export").action(
    (paths: string[], options: JsonOption) =>
      inProject(async (project) => (await import('./import')).importCommand(project, paths, options)),
  );

  subcommand(program, 'export', 'print the whole log as JSON Lines').action(() =>
    inProject(async (project) => {
      for (const record of exportLog(project)) {
        if (!process.stdout.write(`${toTerminalSafeJson(record)}\n`)) await once(process.stdout, 'drain');
      }
    }),
  );

  subcommand(program, 'share [id...]', 'write facts to project-memory/facts/, for your team to review and use')
    .option('--dry-run', 'show what would be written, and write nothing')
    .action((ids: string[], options: JsonOption) =>
      inProject(async (project) => (await import('./share')).shareCommand(project, ids, options)),
    );

  subcommand(program, 'rebuild', 'work the facts out again from the log').action((options: JsonOption) =>
    inProject((project) => {
      const facts = rebuildFacts(project);
      report(options, { facts }, () => [`Rebuilt ${formatCount(facts, 'fact')} from the log.`]);
    }),
  );
}
