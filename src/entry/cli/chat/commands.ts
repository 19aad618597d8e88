// The terminal's commands that `/forge` offers. They are the same declarations, with their output collected.
import { type Command, CommanderError } from 'commander';
import { UnclearHint } from '../../../facts/find';
import { Refusal } from '../../../lib/errors';
import { redact } from '../../../lib/secrets/redact';
import { toOneLine } from '../../../lib/text/controls';
import { shorten } from '../../../lib/text/display';
import { describeError } from '../../../store/describe-error';
import { ForgeCommand } from '../../terminal/command';
import { collectOutput, formatFact } from '../../terminal/output';
import { addEditCommands } from '../edit';
import { addReadingCommands } from '../reading-commands';
import { type IsValue, splitArguments } from './arguments';

/** Each of these can be undone. */
export const CHANGING_VERBS = ['remember', 'forget', 'restore', 'undo', 'approve'];
const READING_VERBS = ['list', 'why', 'show', 'search'];

export const USAGE =
  '/forge alone shows the memory. It also takes: remember <text>, forget <id…>, restore <id>, undo, approve <id>, list, why <id>, show <id>, search <words> and review.';

const TERMINAL_MENTION = new RegExp(
  `\`forge (?=(?:${[...CHANGING_VERBS, ...READING_VERBS].join('|')})\\b(?! --purge))`,
  'g',
);

/** Runs the command in the working folder, and returns what it printed. */
export async function runVerb(verb: string, typed: string, isValue: IsValue): Promise<string> {
  const command = findCommand(verb);
  return collectOutput(() => command.parseAsync(splitArguments(command, typed, isValue), { from: 'user' }));
}

export function findCommand(verb: string): Command {
  const program = new ForgeCommand('/forge').exitOverride().configureOutput({ writeOut: () => {}, writeErr: () => {} });
  addEditCommands(program);
  addReadingCommands(program);
  const command = program.commands.find((candidate) => candidate.name() === verb);
  if (!command || ![...CHANGING_VERBS, ...READING_VERBS].includes(verb))
    throw new Refusal(
      `/forge has no command "${shorten(toOneLine(verb), 40)}"`,
      `${USAGE} \`forge --help\` lists what a terminal offers.`,
    );
  command.options.find(({ long }) => long === '--purge')?.hideHelp();
  return command.on('option:purge', () => {
    throw new Refusal('a purge cannot be undone, so /forge has none', 'Run `forge forget --purge` in a terminal.');
  });
}

/** The cause and the cure, which names `/forge` where that can do it. */
export function describeFailure(error: unknown, verb: string): string {
  if (error instanceof CommanderError) {
    const cause = toOneLine(redact(error.message)).replace(/^error: |\.$/g, '');
    return `${shorten(cause, 400)}. \`/forge ${verb} --help\` shows how to use it.`;
  }
  const candidates = error instanceof UnclearHint ? error.candidates.map(formatFact) : [];
  return [describeError(error).replace(TERMINAL_MENTION, '`/forge '), ...candidates].join('\n');
}
