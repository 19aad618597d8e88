import type { Command } from 'commander';
import { type RemoteHit, searchRemote } from '../../features/search/bridge';
import { DEFAULT_HITS, type Hit, MAX_HITS, searchMemory } from '../../features/search/search';
import { formatLocalTime, toOneLine } from '../../lib/text/display';
import { inProject, limitOption, subcommand } from './options';
import { colours, factRow, type JsonOption, orElse, report, warn } from './output';

// Another Forge's ids mean nothing here, and its columns line up with those of facts.
const NO_ID = ' '.repeat(5);

export function addSearchCommand(program: Command): void {
  subcommand(program, 'search <query...>', 'find facts and turns, by words or with a question')
    .option('--all-projects', 'also search your other projects')
    .addOption(limitOption(DEFAULT_HITS, MAX_HITS))
    .action((words: string[], options: JsonOption & { limit: number; allProjects?: boolean }) =>
      inProject(async (project) => {
        const hits = searchMemory(project, words.join(' '), {
          ...options,
          others: options.allProjects ? 'all' : undefined,
        });
        const remote = await searchRemote(words.join(' '));
        if (remote.notice) warn(`forge: ${remote.notice}`);
        const others = remote.hits.slice(0, options.limit);
        report(options, [...hits, ...others], () =>
          orElse([...hits.map(hitRow), ...others.map(remoteRow)], 'Nothing found.'),
        );
      }),
    );
}

function remoteRow({ at, project, kind, snippet, status, outdated, speaker }: RemoteHit): string {
  const notes = ['remote', status !== 'active' && status, outdated && 'outdated', speaker === 'agent' && "agent's"];
  const origin = colours.dim(`${formatLocalTime(at).slice(0, 10)}  ${project}`);
  return `${origin}  ${NO_ID}  ${colours.bold(kind.padEnd(11))}  ${snippet} ${colours.dim(`(${notes.filter(Boolean).join(', ')})`)}`;
}

function hitRow(hit: Hit): string {
  const origin = colours.dim(`${formatLocalTime(hit.at).slice(0, 10)}  ${toOneLine(hit.project)}`);
  if (hit.type === 'fact') return `${origin}  ${factRow({ ...hit, text: hit.snippet })}`;
  const note = hit.outdated ? colours.dim(' (outdated)') : '';
  return `${origin}  ${colours.cyan(hit.id)}  ${colours.bold(hit.kind.padEnd(11))}  ${hit.snippet}${note}`;
}
