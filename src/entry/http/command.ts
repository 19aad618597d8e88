// What `forge mcp` and `forge ui` have in common.
import { type Command, InvalidArgumentError } from 'commander';
import { runProgram } from '../cli/program';

export function parsePort(value: string): number {
  if (!/^\d+$/.test(value) || Number(value) > 65_535)
    throw new InvalidArgumentError('Expected a number from 0 to 65535.');
  return Number(value);
}

export function runServerCommand(command: Command): void {
  // Every call commits before it answers, and a signal is handled only between calls, so there is nothing to save.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(0));
  runProgram(command, process.argv.slice(3));
}
