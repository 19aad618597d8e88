import { searchRemote } from '../../features/search/bridge';
import type { RemoteHit } from '../../features/search/bridge-client';
import { DEFAULT_HITS, type Hit, MAX_HITS, searchMemory } from '../../features/search/search';
import { toOneLine } from '../../lib/text/controls';
import { formatLocalTime } from '../../lib/text/display';
import { addCommand, type ForgeCommand } from '../terminal/command';
import { createLimitOption } from '../terminal/options';
import { type CommonOptions, colours, formatFact, printResult, warn, withEmptyMessage } from '../terminal/output';

// Another Forge's ids cannot be used here, so its hits leave that column blank.
const NO_ID = ' '.repeat(5);

export function addSearchCommand(program: ForgeCommand): void {
  addCommand(program, 'search <query...>', 'find facts and turns, by words or with a question')
    .option('--all-projects', 'also search your other projects')
    .addOption(createLimitOption(DEFAULT_HITS, MAX_HITS))
    .actionInProject(
      async (project, words: string[], options: CommonOptions & { limit: number; allProjects?: boolean }) => {
        const hits = searchMemory(project, words.join(' '), {
          ...options,
          others: options.allProjects ? 'all' : undefined,
        });
        const remote = await searchRemote(words.join(' '));
        if (remote.notice) warn(`forge: ${remote.notice}`);
        const others = remote.hits.slice(0, options.limit);
        printResult(options, [...hits, ...others], () =>
          withEmptyMessage([...hits.map(formatHit), ...others.map(formatRemoteHit)], 'Nothing found.'),
        );
      },
    );
}

function formatRemoteHit({ at, project, kind, snippet, status, outdated, speaker }: RemoteHit): string {
  const labels = ['remote', status !== 'active' && status, outdated && 'outdated', speaker === 'agent' && "agent's"];
  const origin = colours.dim(`${formatLocalTime(at).slice(0, 10)}  ${project}`);
  return `${origin}  ${NO_ID}  ${colours.bold(kind.padEnd(11))}  ${snippet} ${colours.dim(`(${labels.filter(Boolean).join(', ')})`)}`;
}

function formatHit(hit: Hit): string {
  const origin = colours.dim(`${formatLocalTime(hit.at).slice(0, 10)}  ${toOneLine(hit.project)}`);
  if (hit.type === 'fact') return `${origin}  ${formatFact({ ...hit, text: hit.snippet })}`;
  const label = hit.outdated ? colours.dim(' (outdated)') : '';
  return `${origin}  ${colours.cyan(hit.id)}  ${colours.bold(hit.kind.padEnd(11))}  ${hit.snippet}${label}`;
}
