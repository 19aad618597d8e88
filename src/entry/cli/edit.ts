import type { Command } from 'commander';
import type { Amendment } from '../../facts/events';
import {
  addUserTurn,
  approveFact,
  editFact,
  forgetFact,
  lockDecision,
  rememberFact,
  undoLatestChange,
} from '../../features/edit/by-user';
import { readChosenProvider } from '../../features/model/consent';
import { toOneLine } from '../../lib/text/display';
import { purgeCommand } from './forget-purge';
import { inProject, kindOption, subcommand, withFactFields } from './options';
import { changeLines, colours, type JsonOption, report, reportChange } from './output';
import { refined } from './refine';

type FieldOptions = JsonOption & Amendment;

export function fieldsIn({ kind, reason, priority, due, strength, category }: Amendment): Amendment {
  return { kind, reason, priority, due, strength, category };
}

export function addWritingCommands(program: Command): void {
  subcommand(program, 'turn <text...>', 'take in text as if you had typed it to the agent').action(
    (words: string[], options: JsonOption) =>
      inProject(async (project) => {
        const taken = addUserTurn(project, words.join(' '));
        const change = readChosenProvider(project) ? await refined(project, taken) : taken;
        const changes = change.facts.map(({ event, fact }) => ({ event, ...fact }));
        const value = { facts: changes, tensions: change.tensions, toApprove: change.toApprove };
        report(options, value, () => changeLines(change, 'Kept as a turn; it gave no fact.'));
      }),
  );

  withFactFields(
    subcommand(program, 'remember <text...>', 'keep a fact, in exactly these words').addOption(
      kindOption('its kind (default: told from the wording)'),
    ),
  ).action((words: string[], options: FieldOptions) =>
    inProject((project) => reportChange(options, rememberFact(project, words.join(' '), fieldsIn(options)))),
  );

  subcommand(program, 'approve <id-or-hint...>', 'mark a leaning decision as decided').action(
    (words: string[], options: JsonOption) =>
      inProject((project) => reportChange(options, approveFact(project, words.join(' ')))),
  );

  subcommand(program, 'lock <id-or-hint...>', 'make a decision final: nothing automatic will change it').action(
    (words: string[], options: JsonOption) =>
      inProject((project) => reportChange(options, lockDecision(project, words.join(' ')))),
  );

  withFactFields(
    subcommand(program, 'edit <id> [text...]', "change a fact's wording or fields")
      .option('--text <text>', 'the new wording')
      .addOption(kindOption('its new kind')),
  ).action((id: string, words: string[], options: FieldOptions, command: Command) => {
    const fields = { ...fieldsIn(options), text: words.length > 0 ? words.join(' ') : options.text };
    if (Object.values(fields).every((value) => value === undefined))
      command.error('error: give the new text, or a field to change');
    return inProject((project) => reportChange(options, editFact(project, id, fields)));
  });

  subcommand(program, 'forget <id>', 'take a fact out of the memory')
    .option('--purge', 'erase it from disk, for good; also takes the id of a turn, or a string')
    .action((id: string, options: JsonOption & { purge?: boolean; yes?: boolean }) =>
      inProject((project) =>
        options.purge ? purgeCommand(project, id, options) : reportChange(options, forgetFact(project, id)),
      ),
    );

  subcommand(program, 'undo', 'take back the latest change: a command, or what one prompt did').action(
    (options: JsonOption) =>
      inProject((project) => {
        const undone = undoLatestChange(project);
        const rows = () =>
          undone.map(({ event, text }) =>
            `Undid: ${event.type} ${colours.cyan(event.subject)}  ${toOneLine(text ?? '')}`.trimEnd(),
          );
        report(
          options,
          undone.map(({ event }) => event),
          rows,
        );
      }),
  );
}
