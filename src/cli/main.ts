import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { explained } from '../project/errors';
import { UnclearHint } from '../project/find';
import { oneLine } from '../text/display';
import { addLearningCommands } from './learning';
import { addMovingCommands } from './moving';
import { factRow, warn } from './output';
import { addReadingCommands } from './reading';
import { addSetupCommands } from './setup';
import { addTaskCommands, addTensionCommands } from './tracking';
import { addWritingCommands } from './writing';

const EXIT = { failed: 1, wrongUsage: 2 };

// bin/forge.js sends these to the hook bundle; they are here for --help.
const HOOK_COMMANDS = {
  capture: 'store a turn from the payload on standard input',
  recall: 'print the brief that follows a compaction',
  'end-session': 'close the session',
  guard: 'ask before a tool call that goes against a rule',
};

const program = new Command('forge')
  .description('Project memory for Claude Code: decisions, rules and rejected ideas that survive compaction.')
  .version(version)
  .showHelpAfterError('(add --help for usage)')
  .exitOverride();

addSetupCommands(program.commandsGroup('Set up:'));
addReadingCommands(program.commandsGroup('Read:'));
addWritingCommands(program.commandsGroup('Write:'));
addTaskCommands(program);
addTensionCommands(program);
addMovingCommands(program.commandsGroup('Move:'));
addLearningCommands(program.commandsGroup('Learn:'));
// bin/forge.js sends these to the servers' bundles.
program.commandsGroup('Serve:').command('mcp').description('serve the memory to MCP clients');
program.command('ui').description('open a local page for seeing and fixing the memory');
program.commandsGroup('Run by hooks:');
for (const [name, description] of Object.entries(HOOK_COMMANDS)) program.command(name).description(description);
program.helpCommand(false);
program.addHelpText(
  'after',
  `
Examples:
  forge remember "Never edit files under generated/"
  forge approve postgres
  forge task add "Billing export" --priority high --due 2030-01-31`,
);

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
  const { message, cure } = explained(error);
  warn(oneLine(`forge: ${message}. ${cure}`), ...(error instanceof UnclearHint ? error.candidates.map(factRow) : []));
  process.exitCode = EXIT.failed;
});
