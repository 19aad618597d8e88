import { setFlagsFromString } from 'node:v8';
import { KINDS } from '../../facts/facts';
import { findPastTranscripts, transcriptFolders } from '../../features/import/discover';
import { type ImportReport, importSources, sumBytes } from '../../features/import/import';
import { findSources, type Source } from '../../features/import/sources';
import { countBacklog } from '../../features/review/status';
import { Refusal } from '../../lib/errors';
import { capitalise, formatCount, toOneLine } from '../../lib/text/display';
import { explainError } from '../../store/faults';
import type { Place } from '../../workspace/locate';
import type { Project } from '../../workspace/open';
import { answerTo, canAsk, showProgress } from './input';
import { inProject } from './options';
import { type JsonOption, print, report, warn } from './output';

const MAX_NAMED_FILES = 5;

export async function importCommand(project: Project, paths: string[], options: JsonOption): Promise<void> {
  const sources = paths.length > 0 ? findSources(paths) : findPastTranscripts(project);
  const result = await importWithProgress(project, sources);
  const none =
    paths.length > 0
      ? 'Found no .jsonl file there.'
      : `Found no transcript of this project in ${transcriptFolders().join(' or ')}. Claude Code deletes them after 30 days; \`forge import <path>\` reads any that you kept.`;
  report(options, result, () =>
    sources.length > 0 ? [...reportLines(result), ...reviewAdvice(project)] : [toOneLine(none)],
  );
  if (paths.length > 0 && result.transcripts + result.exports === 0)
    throw new Refusal('nothing could be imported', 'Give Claude Code transcripts, or a file from `forge export`.');
}

/** Init's offer. `--yes` accepts it; where nobody can be asked, the command is named. */
export async function offerImport(place: Place, options: JsonOption & { yes?: boolean }): Promise<void> {
  const sources = findPastTranscripts(place).filter(({ sort }) => sort === 'transcript');
  if (sources.length === 0) return;
  const say = options.json ? warn : print;
  const found = `${formatCount(sources.length, 'past session')} of this project (${megabytes(sumBytes(sources))} MB)`;
  say('', `Claude Code has ${found}.`);
  const question = 'Import what you said there? Nothing leaves this machine. [Y/n] ';
  const later = '`forge import` takes in what you said there.';
  if (!options.yes && !(canAsk(options) && /^(?:y|yes)?$/i.test((await answerTo(question)) ?? 'no'))) return say(later);
  try {
    await inProject(async (project) =>
      say(...reportLines(await importWithProgress(project, sources)), ...reviewAdvice(project)),
    );
  } catch (error) {
    // The set-up itself has worked.
    warn(toOneLine(`forge: the import stopped, because ${explainError(error).message}. Later, ${later}`));
  }
}

function reviewAdvice(project: Project): string[] {
  const unread = countBacklog(project);
  if (unread === 0) return [];
  return [
    `The next step is /forge review, in Claude Code: the agent reads ${formatCount(unread, 'past prompt')}, and notes what should last.`,
  ];
}

function importWithProgress(project: Project, sources: Source[]): Promise<ImportReport> {
  // Nearly all that is read is garbage at once, and V8 would let it pile up to four times what is in use.
  setFlagsFromString('--heap-growing-percent=30');
  const total = sumBytes(sources);
  const steps = process.stderr.isTTY ? 200 : 10;
  let shown = -1;
  return importSources(project, sources, (bytes) => {
    const step = Math.floor((steps * bytes) / total);
    if (!(step > shown)) return;
    shown = step;
    showProgress(bytes, total, `${megabytes(bytes)} of ${megabytes(total)} MB`);
  });
}

function reportLines(result: ImportReport): string[] {
  const { transcripts, exports, bytes, sessions, turns, compactions, facts, pastFacts } = result;
  const files = [
    transcripts > 0 && formatCount(transcripts, 'transcript'),
    exports > 0 && formatCount(exports, 'export'),
  ];
  const kinds = KINDS.flatMap((kind) => (facts[kind] ? formatCount(facts[kind], kind) : []));
  const count = Object.values(facts).reduce((sum, some) => sum + some, 0);
  const skipped = [
    ...result.skipped.map(({ count, why }) => `  ${capitalise(why)}: ${count}`),
    ...firstFew(result.skippedFiles.map(({ path, why }) => `${path}: ${why}`)),
    ...firstFew(result.damagedFiles.map(({ path, line }) => `${path}: the first such line is ${line}`)),
  ];
  return [
    ...(transcripts + exports > 0 ? [`Read ${files.filter(Boolean).join(' and ')} (${megabytes(bytes)} MB).`] : []),
    turns + count + pastFacts === 0
      ? 'Nothing was new.'
      : `Added ${formatCount(turns, 'turn')}${sessions > 0 ? ` of ${formatCount(sessions, 'session')}` : ''}${compactions > 0 ? `, with ${formatCount(compactions, 'compaction')}` : ''}.`,
    ...(count > 0 ? [`Found ${formatCount(count, 'fact')}: ${kinds.join(', ')}. \`forge list\` shows them.`] : []),
    ...(pastFacts > 0 ? [`Found ${formatCount(pastFacts, 'fact')} that later words replaced or settled.`] : []),
    ...(skipped.length > 0 ? [`Skipped${transcripts > 0 ? ', besides tool calls and their output' : ''}:`] : []),
    ...skipped,
  ];
}

function firstFew(lines: string[]): string[] {
  const more = lines.length - MAX_NAMED_FILES;
  const shown = [...lines.slice(0, MAX_NAMED_FILES), ...(more > 0 ? [`and ${more} more; --json names them`] : [])];
  return shown.map((line) => `  ${toOneLine(line)}`);
}

function megabytes(bytes: number): string {
  return (bytes / 1e6).toFixed(1);
}
