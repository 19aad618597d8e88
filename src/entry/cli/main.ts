import { addCommand, inGlobalMemory, inProject } from '../terminal/command';
import type { CommonOptions } from '../terminal/output';
import { createForgeProgram, runProgram } from '../terminal/program';
import { type DistillOptions, declareDistillCommand } from './distill-options';
import { addDoctorCommand } from './doctor';
import { addEditCommands } from './edit';
import { addExportCommand } from './export';
import { addHandoffCommands } from './handoff';
import { addInitCommand, addUninstallCommand } from './init';
import { addReadingCommands } from './reading-commands';
import { addRebuildCommand } from './rebuild';
import { addRefineCommand } from './refine';
import { addTaskCommand } from './task';
import { addTensionsCommand } from './tensions';
import { addTurnCommand } from './turn';
import { addWorklistCommand } from './worklist';

const program = createForgeProgram();
// --help lists the commands in this order, except that the five of START_HERE put themselves in the first group.
addInitCommand(program);

program.commandsGroup('Look at the memory:');
addServerStub('ui', 'open a local page for seeing and fixing the memory');
addReadingCommands(program);

addEditCommands(program.commandsGroup('Change the memory:'));
addTensionsCommand(program);
addTurnCommand(program);

addTaskCommand(program.commandsGroup('Plan and hand off work:'));
addWorklistCommand(program);
addHandoffCommands(program);

// Import, share, sync, review and distill are slow to load, so they are declared here and loaded when they run.
program.commandsGroup('Share and move the memory:');
addCommand(program, 'share [id...]', 'write facts to files that your team gets through git')
  .description(
    'Each fact becomes a file under project-memory/facts/, for you to commit. With no id you choose from a list, in which decisions, rejections and hard rules are ticked; --yes takes those. A personal fact is never shared.',
  )
  .option('--dry-run', 'show what would be written, and write nothing')
  .actionInProject(async (project, ids: string[], options: CommonOptions) =>
    (await import('./share')).runShare(project, ids, options),
  );
addCommand(program, 'sync [remote]', 'merge the memory with your other machines')
  .description(
    "[remote] is the address of a private git repository of yours; give it once in each clone. Your prompts and the agent's replies go there, redacted but not encrypted, so the first sync asks. Global facts, worklists and settings stay behind. Nothing syncs by itself.",
  )
  .actionInProject(async (project, remote: string | undefined, options: CommonOptions) =>
    (await import('./sync')).runSync(project, remote, options),
  );
addCommand(program, 'import [path...]', 'take in past sessions, or a file from `forge export`')
  .description(
    "With no path, it finds this project's sessions in every supported agent. A path is a transcript, a folder of transcripts or an export. It calls no model and adds nothing twice, so you can stop it and run it again. `forge undo` cannot take it back.",
  )
  .option('--global', 'take in a file from `forge export --global`')
  .action((paths: string[], options: CommonOptions & { global?: boolean }) =>
    (options.global ? inGlobalMemory : inProject)(async (project) =>
      (await import('./import')).runImport(project, paths, options),
    ),
  );
addExportCommand(program);

program.commandsGroup('Learn from past sessions:');
addCommand(program, 'review', 'print past prompts for an agent to take notes on')
  .description(
    'In Claude Code, type `/forge review` instead. A batch has at most 40 prompts, and stays the same until --apply closes it.',
  )
  .option(
    '--apply <file>',
    'take in at most 200 "Noted (kind): …" lines on the batch, and close it; - for standard input',
  )
  .action(async (options: CommonOptions & { apply?: string }) => (await import('./review')).runReview(options));
declareDistillCommand(program).action(async (options: DistillOptions) =>
  (await import('./distill')).runDistill(options),
);
addRefineCommand(program);

addDoctorCommand(program.commandsGroup('Other commands:'));
addServerStub('mcp', 'serve the memory to MCP clients');
addRebuildCommand(program);
addUninstallCommand(program);
program.helpCommand('help [command]', 'explain a command, as its --help does');

// bin/forge.js sends these to the hook bundle. They are declared here only for --help.
program.commandsGroup('Run by hooks:');
program.command('capture').summary('store the turn that a hook gives on standard input');
program
  .command('recall')
  .summary('print the brief for a new session or after a compaction')
  .description(
    "Run by hand, it prints the brief that follows a compaction. `--part 1`, 2 or 3 prints one hook's part of it.",
  );
program
  .command('end-session')
  .summary('close the session')
  .description('Run by hand, it closes the session that was last active.');
program
  .command('guard')
  .summary('ask before a tool call that goes against a rule')
  .description('`forge init --guard` installs it.');

program.addHelpText(
  'after',
  `
Examples:
  forge init
  forge remember "Never edit files under generated/"
  forge search "why did we choose Postgres?"

\`forge <command> --help\` explains a command and its options.
Exit codes: 0 done, 1 failed, 2 wrong usage.`,
);

runProgram(program);

/** bin/forge.js sends a server's command to a bundle of its own, which has its options. */
function addServerStub(name: string, summary: string): void {
  program.command(name).summary(summary).description(`\`forge ${name} --help\` lists its options.`);
}
