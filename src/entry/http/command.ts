// What the commands that start a server have in common.
import { type Command, CommanderError, InvalidArgumentError } from 'commander';

export function portNumber(value: string): number {
  if (!/^\d+$/.test(value) || Number(value) > 65_535)
    throw new InvalidArgumentError('Expected a number from 0 to 65535.');
  return Number(value);
}

/** Runs `command` on the arguments after its name, until a signal comes. */
export function runUntilSignalled(command: Command, complaint: (error: unknown) => string): void {
  // Every call commits before it answers, and a signal is handled only between calls, so there is nothing to save.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(0));
  process.stdout.on('error', () => process.exit(0));

  command.parseAsync(process.argv.slice(3), { from: 'user' }).catch((error: unknown) => {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else {
      console.error(complaint(error));
      process.exitCode = 1;
    }
  });
}
