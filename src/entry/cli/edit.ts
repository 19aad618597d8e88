import type { Amendment } from '../../facts/events';
import { MAX_ENTERED_CHARACTERS } from '../../facts/facts';
import { approveFact, lockDecision } from '../../features/edit/by-user';
import type { Change } from '../../features/edit/change';
import { withOwnerOf } from '../../features/edit/global';
import { editWithScope, type PlaceOptions, rememberEverywhere, rememberWithScope } from '../../features/edit/remember';
import { undoLatestChange } from '../../features/edit/undo-latest';
import { toOneLine } from '../../lib/text/controls';
import { findPlace } from '../../workspace/locate';
import type { Project } from '../../workspace/open';
import { addCommand, type ForgeCommand, inProject } from '../terminal/command';
import { START_HERE } from '../terminal/help';
import { addFactOptions, addScopeOptions, createKindOption } from '../terminal/options';
import { type CommonOptions, colours, printResult, reportChange } from '../terminal/output';
import { reportConflicts } from './conflicts';
import { addForgetAndRestoreCommands } from './forget-restore';

type FieldOptions = CommonOptions & Omit<Amendment, 'branch'> & PlaceOptions;

/** Leaves out the options that are no fields of a fact, such as `--json`. */
export function pickFactFields({
  kind,
  reason,
  priority,
  due,
  strength,
  category,
}: Omit<Amendment, 'branch'>): Amendment {
  return { kind, reason, priority, due, strength, category };
}

/** No branch has a space in its name, so in `--branch "Never touch the schema"` the option has taken the text. */
function separateText(words: string[], { path, branch, personal, global }: PlaceOptions) {
  const hasTakenText = typeof branch === 'string' && /\s/.test(branch.trim());
  const place = { path, branch: hasTakenText || branch, personal, global, cwd: process.cwd() };
  return { text: [...(hasTakenText ? [branch] : []), ...words].join(' '), place };
}

export function addEditCommands(program: ForgeCommand): void {
  const remember = addCommand(
    program,
    'remember [text...]',
    'keep a rule, a decision or another fact, in your own words',
  )
    .description(
      `The text is kept as you give it, with secrets redacted, and has at most ${MAX_ENTERED_CHARACTERS} characters. \`forge undo\` takes it back.`,
    )
    .helpGroup(START_HERE)
    .usage('[options] <text...>')
    .addOption(
      createKindOption(
        'its kind, which Forge otherwise takes from the wording; rule means constraint, question means exploration, and correction means lesson',
      ),
    );
  addScopeOptions(addFactOptions(remember)).action((words: string[], options: FieldOptions) => {
    const [{ text, place }, fields] = [separateText(words, options), pickFactFields(options)];
    if (words.length === 0 && !text) remember.error("error: missing required argument 'text'");
    if (place.global && !findPlace(place.cwd))
      return reportChange(options, rememberEverywhere(undefined, text, fields, place));
    return inProject((project) => reportWording(project, options, rememberWithScope(project, text, fields, place)));
  });

  addDecisionCommand(program, 'approve', 'confirm a decision, or a fact that Forge only guessed', approveFact);
  addDecisionCommand(program, 'lock', 'make a decision final: nothing automatic will change it', lockDecision);

  const edit = addCommand(program, 'edit <id> [text...]', "change a fact's wording, its details or where it holds")
    .description(
      `What you do not name stays, and so does the quote of your first words. The text has at most ${MAX_ENTERED_CHARACTERS} characters. If it then contradicts another fact, \`forge tensions\` lists the two.`,
    )
    .option('--text <text>', 'the new wording, in the place of [text...]')
    .addOption(createKindOption('its new kind'));
  addFactOptions(edit).option('--no-due', "take a task's due date away");
  addScopeOptions(edit).action((id: string, words: string[], options: FieldOptions) => {
    const { text, place } = separateText(words, options);
    // --no-due gives false, and an edit takes an empty date for none.
    const due = options.due === undefined ? undefined : options.due || '';
    const fields = { ...pickFactFields(options), due, text: words.length > 0 || text ? text : options.text };
    if (Object.values({ ...fields, ...place, cwd: undefined }).every((value) => value === undefined))
      edit.error('error: give the new text, or a field to change');
    return inProject((project) => reportWording(project, options, editWithScope(project, id, fields, place)));
  });

  addForgetAndRestoreCommands(program);

  addCommand(program, 'undo', 'take back the latest change to the facts')
    .description(
      'A change is one command, or all that one prompt did. Repeat it to go further back, as far as the last import. A purge cannot be undone.',
    )
    .actionInProject((project, options: CommonOptions) => {
      const undone = undoLatestChange(project);
      const events = undone.map(({ event }) => event);
      printResult(options, events, () =>
        undone.map(({ event, text }) =>
          `Undid: ${event.type} ${colours.cyan(event.subject)}  ${toOneLine(text ?? '')}`.trimEnd(),
        ),
      );
    });
}

function reportWording(project: Project, options: CommonOptions, change: Change): void {
  reportChange(options, change);
  reportConflicts(project, options, change);
}

function addDecisionCommand(program: ForgeCommand, name: string, summary: string, change: typeof approveFact): void {
  addCommand(program, `${name} <id-or-hint...>`, summary)
    .description(
      'Give its id, or words that only this decision holds. If the words fit several, nothing changes and they are listed.',
    )
    .actionInProject((project, words: string[], options: CommonOptions) => {
      const idOrHint = words.join(' ');
      return reportChange(
        options,
        withOwnerOf(project, idOrHint, (owner) => change(owner, idOrHint)),
      );
    });
}
