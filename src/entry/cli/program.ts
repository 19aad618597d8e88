import { Command, CommanderError } from 'commander';
import { version } from '../../../package.json';
import { UnclearHint } from '../../facts/find';
import { toOneLine } from '../../lib/text/display';
import { explainError } from '../../store/faults';
import { factRow, warn } from './output';

const EXIT = { failed: 1, wrongUsage: 2 };

export function newProgram(): Command {
  return new Command('forge')
    .description('Project memory for Claude Code: decisions, rules and rejected ideas that survive compaction.')
    .version(version)
    .showHelpAfterError('(add --help for usage)')
    .exitOverride();
}

export function run(program: Command): void {
  // `forge list | head` closes the pipe early, which is no failure.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') warn(`forge: cannot write the output (${error.code}).`);
    process.exit(error.code === 'EPIPE' ? 0 : EXIT.failed);
  });

  program.parseAsync().catch((error: unknown) => {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : EXIT.wrongUsage;
      return;
    }
    const { message, cure } = explainError(error);
    warn(
      toOneLine(`forge: ${message}. ${cure}`),
      ...(error instanceof UnclearHint ? error.candidates.map(factRow) : []),
    );
    process.exitCode = EXIT.failed;
  });
}
