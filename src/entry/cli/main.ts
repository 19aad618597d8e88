import { type DistillOptions, declareDistillCommand } from './distill-options';
import { addDoctorCommand } from './doctor';
import { addEditCommands } from './edit';
import { addExportCommand } from './export';
import { addInitAndUninstallCommands } from './init';
import { addCommand, inProject } from './options';
import type { JsonOption } from './output';
import { createForgeProgram, runProgram } from './program';
import { addReadingCommands } from './reading-commands';
import { addRebuildCommand } from './rebuild';
import { addRefineCommand } from './refine';
import { addTaskCommand } from './task';
import { addTensionsCommand } from './tensions';
import { addTurnCommand } from './turn';

// bin/forge.js sends these to the hook bundle; they are here for --help.
const HOOK_COMMANDS = {
  capture: 'store a turn from the payload on standard input',
  recall: 'print the brief that follows a compaction',
  'end-session': 'close the session',
  guard: 'ask before a tool call that goes against a rule',
};

const program = createForgeProgram();
addInitAndUninstallCommands(program.commandsGroup('Set up:'));
addDoctorCommand(program);
addReadingCommands(program.commandsGroup('Read:'));
addTurnCommand(program.commandsGroup('Write:'));
addEditCommands(program);
addTaskCommand(program);
addTensionsCommand(program);

// Import, share, review and distill are slow to load, so they are declared here and loaded when they run.
program.commandsGroup('Move:');
addCommand(program, 'import [path...]', "take in this project's past sessions; or transcripts, or an export").action(
  (paths: string[], options: JsonOption) =>
    inProject(async (project) => (await import('./import')).runImport(project, paths, options)),
);
addExportCommand(program);
addCommand(program, 'share [id...]', 'write facts to project-memory/facts/, for your team to review and use')
  .option('--dry-run', 'show what would be written, and write nothing')
  .action((ids: string[], options: JsonOption) =>
    inProject(async (project) => (await import('./share')).runShare(project, ids, options)),
  );
addRebuildCommand(program);

program.commandsGroup('Learn:');
addCommand(program, 'review', 'print the next batch of past prompts that no model has read for notes')
  .option('--apply <file>', 'take in note lines on that batch, and close it; - for standard input')
  .action(async (options: JsonOption & { apply?: string }) => (await import('./review')).runReview(options));
declareDistillCommand(program).action(async (options: DistillOptions) =>
  (await import('./distill')).runDistill(options),
);
addRefineCommand(program);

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

runProgram(program);
