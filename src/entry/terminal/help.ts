import type { Help } from 'commander';
import { capitalise } from '../../lib/text/display';

/** The group of the five commands that a newcomer needs, which `forge --help` lists first. */
export const START_HERE = 'Start here:';

export const HELP_LAYOUT: Partial<Help> = {
  // Without its arguments, a command and its summary fit on one line.
  subcommandTerm: (command) => command.name(),
  commandDescription: (command) =>
    [command.summary() && `${capitalise(command.summary())}.`, command.description()].filter(Boolean).join('\n\n'),
};
