import type { Command } from 'commander';
import type { Amendment } from '../../facts/events';
import { approveFact, editFact, lockDecision, rememberFact, undoLatestChange } from '../../features/edit/by-user';
import type { Change } from '../../features/edit/change';
import { toOneLine } from '../../lib/text/controls';
import type { Project } from '../../workspace/open';
import { addCommand, type ForgeCommand, inProject } from '../terminal/command';
import { addFactOptions, createKindOption } from '../terminal/options';
import { type CommonOptions, colours, printResult, reportChange } from '../terminal/output';
import { reportConflicts } from './conflicts';
import { addForgetAndRestoreCommands } from './forget-restore';

type FieldOptions = CommonOptions & Amendment;

/** Leaves out the options that are no fields of a fact, such as `--json`. */
export function pickFactFields({ kind, reason, priority, due, strength, category }: Amendment): Amendment {
  return { kind, reason, priority, due, strength, category };
}

export function addEditCommands(program: ForgeCommand): void {
  addFactOptions(
    addCommand(program, 'remember <text...>', 'keep a fact, in exactly these words').addOption(
      createKindOption('its kind (default: told from the wording)'),
    ),
  ).actionInProject((project, words: string[], options: FieldOptions) =>
    reportWording(project, options, rememberFact(project, words.join(' '), pickFactFields(options))),
  );

  addCommand(program, 'approve <id-or-hint...>', 'mark a leaning decision as decided').actionInProject(
    (project, words: string[], options: CommonOptions) => reportChange(options, approveFact(project, words.join(' '))),
  );

  addCommand(
    program,
    'lock <id-or-hint...>',
    'make a decision final: nothing automatic will change it',
  ).actionInProject((project, words: string[], options: CommonOptions) =>
    reportChange(options, lockDecision(project, words.join(' '))),
  );

  addFactOptions(
    addCommand(program, 'edit <id> [text...]', "change a fact's wording or fields")
      .option('--text <text>', 'the new wording')
      .addOption(createKindOption('its new kind')),
  ).action((id: string, words: string[], options: FieldOptions, command: Command) => {
    const fields = { ...pickFactFields(options), text: words.length > 0 ? words.join(' ') : options.text };
    if (Object.values(fields).every((value) => value === undefined))
      command.error('error: give the new text, or a field to change');
    return inProject((project) => reportWording(project, options, editFact(project, id, fields)));
  });

  addForgetAndRestoreCommands(program);

  addCommand(program, 'undo', 'take back the latest change: a command, or what one prompt did').actionInProject(
    (project, options: CommonOptions) => {
      const undone = undoLatestChange(project);
      const events = undone.map(({ event }) => event);
      printResult(options, events, () =>
        undone.map(({ event, text }) =>
          `Undid: ${event.type} ${colours.cyan(event.subject)}  ${toOneLine(text ?? '')}`.trimEnd(),
        ),
      );
    },
  );
}

function reportWording(project: Project, options: CommonOptions, change: Change): void {
  reportChange(options, change);
  reportConflicts(project, options, change);
}
