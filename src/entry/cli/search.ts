import type { Filter } from '../../facts/tables/match-filter';
import { searchRemote } from '../../features/search/bridge';
import type { RemoteHit } from '../../features/search/bridge-client';
import { formatHitRow } from '../../features/search/hit';
import { DEFAULT_HITS, MAX_HITS, searchMemory } from '../../features/search/search';
import { formatLocalTime } from '../../lib/text/display';
import { addCommand, type ForgeCommand } from '../terminal/command';
import { createLimitOption } from '../terminal/options';
import { type CommonOptions, colours, printResult, warn, withEmptyMessage } from '../terminal/output';

// Another Forge's ids cannot be used here, so its hits leave that column blank.
const NO_ID = ' '.repeat(5);

type Options = CommonOptions & Filter & { limit: number; allProjects?: boolean };

export function addSearchCommand(program: ForgeCommand): void {
  addCommand(program, 'search <query...>', 'find facts and turns, by words or with a question')
    .description(
      'Letter case does not matter, and English words also match their other forms and synonyms. Quotation marks inside the query make a phrase. Only the first ten words count, not counting small ones such as "the". Put -- before a query that starts with a dash. `forge show <id>` opens a hit.',
    )
    .option('--all-projects', 'also search your other projects, except those that are private')
    .option(
      '--since <date>',
      'only what was said since then: YYYY-MM-DD, "YYYY-MM-DD HH:MM", today, yesterday, or an age such as 12h, 3d or 2w',
    )
    .option('--branch <branch>', 'only what was said on that branch, or is limited to it')
    .addOption(createLimitOption(DEFAULT_HITS, MAX_HITS))
    .actionInProject(async (project, words: string[], options: Options) => {
      const hits = searchMemory(project, words.join(' '), {
        ...options,
        others: options.allProjects ? 'all' : undefined,
      });
      const remote = await searchRemote(words.join(' '), options);
      if (remote.notice) warn(`forge: ${remote.notice}`);
      const others = remote.hits.slice(0, options.limit);
      printResult(options, [...hits, ...others], () =>
        withEmptyMessage(
          [...hits.map((hit) => formatHitRow(hit, colours)), ...others.map(formatRemoteHit)],
          'Nothing found.',
        ),
      );
    });
}

function formatRemoteHit({ at, project, kind, snippet, status, outdated, speaker }: RemoteHit): string {
  const labels = ['remote', status !== 'active' && status, outdated && 'outdated', speaker === 'agent' && "agent's"];
  const origin = colours.dim(`${formatLocalTime(at).slice(0, 10)}  ${project}`);
  return `${origin}  ${NO_ID}  ${colours.bold(kind.padEnd(11))}  ${snippet} ${colours.dim(`(${labels.filter(Boolean).join(', ')})`)}`;
}
