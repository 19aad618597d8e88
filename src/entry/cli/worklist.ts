import { MAX_ITEMS, parseDraftJson } from '../../features/worklists/draft';
import { makeLink, parseLink } from '../../features/worklists/link';
import {
  describeChanges,
  type Worklist,
  type WorklistItem,
  type WorklistSummary,
} from '../../features/worklists/shapes';
import {
  clearMarks,
  dismissWorklist,
  importWorklist,
  listWorklists,
  markItem,
  putWorklist,
  readWorklist,
} from '../../features/worklists/worklists';
import { toOneLine } from '../../lib/text/controls';
import { formatCount, formatLocalTime } from '../../lib/text/display';
import { addCommand, type ForgeCommand } from '../terminal/command';
import { type CommonOptions, colours, printResult, withEmptyMessage } from '../terminal/output';
import { readTextArgument } from './input';

export function addWorklistCommand(program: ForgeCommand): void {
  const worklist = program
    .command('worklist')
    .summary('keep ranked lists of tasks, facts and tensions')
    .description(
      'Ask your agent to rank the open tasks, for example, and tick them off here or in `forge ui`. A list changes no fact.',
    );
  addCommand(worklist, 'list', 'list the worklists, newest first (the default)', true)
    .option('--all', 'also dismissed ones')
    .actionInProject((project, options: CommonOptions & { all?: boolean }) => {
      const lists = listWorklists(project, options.all === true);
      printResult(options, lists, () => withEmptyMessage(lists.map(formatSummary), 'No worklists.'));
    });
  addCommand(worklist, 'show <id>', 'show a list, and what has changed since it was written').actionInProject(
    (project, id: string, options: CommonOptions) => printList(options, readWorklist(project, id)),
  );
  addCommand(worklist, 'put <file>', 'save a list from a JSON file; - for standard input')
    .description(
      `The file is {"title": …, "recipe": …, "items": [{"id": …}, …]}, with at most ${MAX_ITEMS} items, best first. The recipe says how the list was made. An item has the id of a task, fact or tension, and may have a score, section, note and caveat. An unknown or repeated id refuses the whole list.\n\nA title or section has at most 200 characters, a note or caveat 1000, and the recipe 4000.`,
    )
    .option('--id <id>', 'replace this list; items that stay keep their marks')
    .actionInProject(async (project, file: string, options: CommonOptions & { id?: string }) =>
      printList(options, putWorklist(project, parseDraftJson(await readTextArgument(file, 'the list')), options.id)),
    );
  addCommand(worklist, 'mark <list> <item>', 'mark an item as handled').actionInProject(
    (project, list: string, item: string, options: CommonOptions) =>
      printSummary(options, markItem(project, list, item, true)),
  );
  addCommand(worklist, 'clear <id>', "remove a list's marks").actionInProject(
    (project, id: string, options: CommonOptions) => printSummary(options, clearMarks(project, id)),
  );
  addCommand(worklist, 'dismiss <id>', 'hide a list until it is written again').actionInProject(
    (project, id: string, options: CommonOptions) => printSummary(options, dismissWorklist(project, id)),
  );
  addCommand(worklist, 'link <id>', 'print a link that carries the list')
    .description(
      "It opens in `forge ui`, in any memory that has the list's ids. It holds neither the marks nor the facts' words.",
    )
    .actionInProject((project, id: string, options: CommonOptions) => {
      const list = readWorklist(project, id);
      const link = makeLink(list);
      printResult(options, { id: list.id, link }, () => [link]);
    });
  addCommand(
    worklist,
    'import <link>',
    'save the list in a link or its fragment; - for standard input',
  ).actionInProject(async (project, link: string, options: CommonOptions) => {
    const given = link === '-' ? await readTextArgument(link, 'the link') : link;
    printList(options, importWorklist(project, parseLink(given)));
  });
}

function printSummary(options: CommonOptions, list: Worklist): void {
  printResult(options, list, () => [formatSummary(list)]);
}

function printList(options: CommonOptions, list: Worklist): void {
  printResult(options, list, () => [
    formatSummary(list),
    ...(list.recipe ? [colours.dim(`Recipe: ${toOneLine(list.recipe)}`)] : []),
    ...list.items.flatMap((item, index) => {
      const startsSection = index === 0 || item.section !== list.items[index - 1]?.section;
      return [
        ...(startsSection ? ['', ...(item.section ? [colours.bold(toOneLine(item.section))] : [])] : []),
        ...formatItem(item),
      ];
    }),
  ]);
}

function formatSummary({ id, title, writtenAt, dismissedAt, counts }: WorklistSummary): string {
  const details = [
    `${counts.handled} of ${formatCount(counts.items, 'item')} handled`,
    counts.changed > 0 && `${counts.changed} changed`,
    counts.gone > 0 && `${counts.gone} gone`,
    dismissedAt && 'dismissed',
  ];
  return `${colours.cyan(id)}  ${formatLocalTime(writtenAt)}  ${toOneLine(title)} ${colours.dim(`(${details.filter(Boolean).join(', ')})`)}`;
}

function formatItem(item: WorklistItem): string[] {
  const { rank, id, text, score, state, note, caveat, handledAt } = item;
  const details = [
    score !== undefined && `score ${score}`,
    state !== 'fresh' && [state, describeChanges(item)].filter(Boolean).join(': '),
  ].filter(Boolean);
  const indent = ' '.repeat(16);
  return [
    `${String(rank).padStart(3)}. [${handledAt ? 'x' : ' '}] ${colours.cyan(id)}  ${toOneLine(text ?? '')}${details.length > 0 ? colours.dim(` (${details.join('; ')})`) : ''}`,
    ...(note ? [indent + toOneLine(note)] : []),
    ...(caveat ? [`${indent}Caveat: ${toOneLine(caveat)}`] : []),
  ];
}
