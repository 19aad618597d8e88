import { addWritingCommands } from './edit';
import { addMovingCommands } from './export';
import { addSetupCommands } from './init';
import { newProgram, run } from './program';
import { addLearningCommands } from './refine';
import { addTaskCommands, addTensionCommands } from './task';
import { addReadingCommands } from './why';

// bin/forge.js sends these to the hook bundle; they are here for --help.
const HOOK_COMMANDS = {
  capture: 'store a turn from the payload on standard input',
  recall: 'print the brief that follows a compaction',
  'end-session': 'close the session',
  guard: 'ask before a tool call that goes against a rule',
};

const program = newProgram();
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

run(program);
