import { CommanderError } from 'commander';
import { version } from '../../../package.json';
import { UnclearHint } from '../../facts/find';
import { describeError } from '../../store/describe-error';
import { ForgeCommand } from './command';
import { formatFact, warn } from './output';

const EXIT_CODES = { failed: 1, wrongUsage: 2 };

export function createProgram(name: string, description: string): ForgeCommand {
  return new ForgeCommand(name).description(description).showHelpAfterError('(add --help for usage)').exitOverride();
}

export function createForgeProgram(): ForgeCommand {
  const description =
    'Forge is project memory for coding agents. It stores each prompt and reply (a turn), keeps your decisions, rules and rejected ideas (facts), and gives them back to the agent (a brief) in a new session and after a compaction.';
  return createProgram('forge', description).version(version);
}

export function runProgram(program: ForgeCommand, args = process.argv.slice(2)): void {
  // `forge list | head` closes the pipe early, which is no failure.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') warn(`forge: cannot write the output (${error.code}).`);
    process.exit(error.code === 'EPIPE' ? 0 : EXIT_CODES.failed);
  });

  program.parseAsync(args, { from: 'user' }).catch((error: unknown) => {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : EXIT_CODES.wrongUsage;
      return;
    }
    warn(`forge: ${describeError(error)}`, ...(error instanceof UnclearHint ? error.candidates.map(formatFact) : []));
    process.exitCode = EXIT_CODES.failed;
  });
}

export function runServerCommand(command: ForgeCommand): void {
  // Every call commits before it answers, and a signal is handled only between calls, so there is nothing to save.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(0));
  runProgram(command, process.argv.slice(3));
}
