import { addCommand, inGlobalMemory, inProject } from '../terminal/command';
import type { CommonOptions } from '../terminal/output';
import { createForgeProgram, runProgram } from '../terminal/program';
import { type DistillOptions, declareDistillCommand } from './distill-options';
import { addDoctorCommand } from './doctor';
import { addEditCommands } from './edit';
import { addExportCommand } from './export';
import { addHandoffCommands } from './handoff';
import { addInitAndUninstallCommands } from './init';
import { addReadingCommands } from './reading-commands';
import { addRebuildCommand } from './rebuild';
import { addRefineCommand } from './refine';
import { addTaskCommand } from './task';
import { addTensionsCommand } from './tensions';
import { addTurnCommand } from './turn';
import { addWorklistCommand } from './worklist';

const program = createForgeProgram();
addInitAndUninstallCommands(program.commandsGroup('Set up:'));
addDoctorCommand(program);
addReadingCommands(program.commandsGroup('Read:'));
addTurnCommand(program.commandsGroup('Write:'));
addEditCommands(program);
addTaskCommand(program);
addTensionsCommand(program);

// Import, share, sync, review and distill are slow to load, so they are declared here and loaded when they run.
program.commandsGroup('Move:');
addCommand(program, 'import [path...]', "take in this project's past sessions; or transcripts, or an export")
  .option('--global', 'take in a file from `forge export --global`')
  .action((paths: string[], options: CommonOptions & { global?: boolean }) =>
    (options.global ? inGlobalMemory : inProject)(async (project) =>
      (await import('./import')).runImport(project, paths, options),
    ),
  );
addExportCommand(program);
addCommand(program, 'share [id...]', 'write facts to project-memory/facts/, for your team to review and use')
  .option('--dry-run', 'show what would be written, and write nothing')
  .actionInProject(async (project, ids: string[], options: CommonOptions) =>
    (await import('./share')).runShare(project, ids, options),
  );
addCommand(
  program,
  'sync [remote]',
  'merge the memory with your other machines, through a private git repository',
).actionInProject(async (project, remote: string | undefined, options: CommonOptions) =>
  (await import('./sync')).runSync(project, remote, options),
);
addRebuildCommand(program);

program.commandsGroup('Learn:');
addCommand(program, 'review', 'print the next batch of past prompts that no model has read for notes')
  .option('--apply <file>', 'take in note lines on that batch, and close it; - for standard input')
  .action(async (options: CommonOptions & { apply?: string }) => (await import('./review')).runReview(options));
declareDistillCommand(program).action(async (options: DistillOptions) =>
  (await import('./distill')).runDistill(options),
);
addRefineCommand(program);

addWorklistCommand(program.commandsGroup('Direct work:'));
addHandoffCommands(program);

// bin/forge.js sends the rest to other bundles. They are declared here only for --help.
program.commandsGroup('Serve:').command('mcp').description('serve the memory to MCP clients');
program.command('ui').description('open a local page for seeing and fixing the memory');
program.commandsGroup('Run by hooks:');
program.command('capture').description('store a turn from the payload on standard input');
program.command('recall').description('print the brief that follows a compaction');
program.command('end-session').description('close the session');
program.command('guard').description('ask before a tool call that goes against a rule');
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
