import { KINDS } from '../../facts/facts';
import { isGlobalPlace } from '../../facts/global';
import { findPastTranscripts, makeProjectTest, transcriptFolders } from '../../features/import/discover';
import { type ImportReport, importSources, sumBytes } from '../../features/import/import';
import { findSources, type Source } from '../../features/import/sources';
import { Refusal } from '../../lib/errors';
import { toOneLine } from '../../lib/text/controls';
import { capitalise, formatCount } from '../../lib/text/display';
import { explainError } from '../../store/faults';
import { countUnreadTurns } from '../../store/ranked-turns';
import type { Place } from '../../workspace/locate';
import type { Project } from '../../workspace/open';
import { inProject } from '../terminal/command';
import { type CommonOptions, print, printResult, warn } from '../terminal/output';
import { askYesOrNo, canAsk, withProgress } from './prompts';

const MAX_NAMED_FILES = 5;

export async function runImport(project: Project, paths: string[], options: CommonOptions): Promise<void> {
  const sources = paths.length > 0 ? findSources(paths, makeProjectTest(project)) : findPastTranscripts(project);
  refuseMisplaced(project, sources);
  const result = await importWithProgress(project, sources);
  const nothingFound =
    paths.length > 0
      ? 'Found no .jsonl file there.'
      : `Found no transcript of this project in ${transcriptFolders().join(' or ')}. Claude Code deletes them after 30 days; \`forge import <path>\` reads any that you kept.`;
  printResult(options, result, () =>
    sources.length > 0 ? [...formatImportReport(result), ...suggestReview(project)] : [toOneLine(nothingFound)],
  );
  if (paths.length > 0 && result.transcripts + result.exports === 0)
    throw new Refusal('nothing could be imported', "Give an agent's transcripts, or a file from `forge export`.");
}

/** A project's log must not come to hold in all projects, nor the other way round. */
function refuseMisplaced(project: Project, sources: Source[]): void {
  const isGlobalExport = (source: Source) => source.sort === 'export' && source.isGlobal;
  if (isGlobalPlace(project) && (sources.length === 0 || !sources.every(isGlobalExport)))
    throw new Refusal('--global takes only a file from `forge export --global`', 'Give such a file, or leave it out.');
  const global = isGlobalPlace(project) ? undefined : sources.find(isGlobalExport);
  if (global)
    throw new Refusal(`${toOneLine(global.path)} holds facts for all projects`, 'Import it alone, with --global.');
}

/** Offers to import past sessions after a first `forge init`. `--yes` accepts; with no terminal it only names the command. */
export async function offerImport(place: Place, options: CommonOptions): Promise<void> {
  const sources = findPastTranscripts(place).filter(({ sort }) => sort === 'transcript');
  if (sources.length === 0) return;
  const tell = options.json ? warn : print;
  const found = `${formatCount(sources.length, 'past session')} of this project (${formatMegabytes(sumBytes(sources))} MB)`;
  tell('', `Found ${found}.`);
  const laterHint = '`forge import` takes in what you said there.';
  const question = 'Import what you said there? Nothing leaves this machine.';
  if (!options.yes && !(canAsk(options) && (await askYesOrNo(question, true)))) return tell(laterHint);
  try {
    await inProject(async (project) =>
      tell(...formatImportReport(await importWithProgress(project, sources)), ...suggestReview(project)),
    );
  } catch (error) {
    // Init has succeeded, so a failed import is only a warning.
    warn(toOneLine(`forge: the import stopped, because ${explainError(error).message}. Later, ${laterHint}`));
  }
}

function suggestReview(project: Project): string[] {
  const unread = countUnreadTurns(project.db);
  if (unread === 0) return [];
  return [
    `The next step is /forge review, in Claude Code: the agent reads ${formatCount(unread, 'past prompt')}, and notes what should last.`,
  ];
}

function importWithProgress(project: Project, sources: Source[]): Promise<ImportReport> {
  const total = sumBytes(sources);
  if (total === 0) return importSources(project, sources, () => {});
  const steps = process.stderr.isTTY ? 200 : 10;
  const formatLabel = (bytes: number) => `${formatMegabytes(bytes)} of ${formatMegabytes(total)} MB`;
  let shownStep = -1;
  return withProgress(total, formatLabel, (reportProgress) =>
    importSources(project, sources, (bytes) => {
      const step = Math.floor((steps * bytes) / total);
      if (step > shownStep) reportProgress(bytes);
      shownStep = step;
    }),
  );
}

function formatImportReport(result: ImportReport): string[] {
  const { transcripts, exports, bytes, sessions, turns, compactions, facts, pastFacts, erased } = result;
  const files = [
    transcripts > 0 && formatCount(transcripts, 'transcript'),
    exports > 0 && formatCount(exports, 'export'),
  ];
  const kinds = KINDS.flatMap((kind) => (facts[kind] ? formatCount(facts[kind], kind) : []));
  const count = Object.values(facts).reduce((sum, some) => sum + some, 0);
  const skipped = [
    ...result.skipped.map(({ count, why }) => `  ${capitalise(why)}: ${count}`),
    ...formatFirstFew(result.skippedFiles.map(({ path, why }) => `${path}: ${why}`)),
    ...formatFirstFew(result.damagedFiles.map(({ path, line }) => `${path}: the first such line is ${line}`)),
  ];
  return [
    ...(transcripts + exports > 0
      ? [`Read ${files.filter(Boolean).join(' and ')} (${formatMegabytes(bytes)} MB).`]
      : []),
    turns + count + pastFacts === 0
      ? 'Nothing was new.'
      : `Added ${formatCount(turns, 'turn')}${sessions > 0 ? ` of ${formatCount(sessions, 'session')}` : ''}${compactions > 0 ? `, with ${formatCount(compactions, 'compaction')}` : ''}.`,
    ...(count > 0 ? [`Found ${formatCount(count, 'fact')}: ${kinds.join(', ')}. \`forge list\` shows them.`] : []),
    ...(pastFacts > 0 ? [`Found ${formatCount(pastFacts, 'fact')} that later words replaced or settled.`] : []),
    ...describeErased(erased, 'where the export was made'),
    ...(skipped.length > 0 ? [`Skipped${transcripts > 0 ? ', besides tool calls and their output' : ''}:`] : []),
    ...skipped,
  ];
}

function formatFirstFew(lines: string[]): string[] {
  const more = lines.length - MAX_NAMED_FILES;
  const shown = [...lines.slice(0, MAX_NAMED_FILES), ...(more > 0 ? [`and ${more} more; --json names them`] : [])];
  return shown.map((line) => `  ${toOneLine(line)}`);
}

function formatMegabytes(bytes: number): string {
  return (bytes / 1e6).toFixed(1);
}

export function describeErased({ facts, turns, filesLeft, scrubbed }: ImportReport['erased'], where: string): string[] {
  const erased = `Erased ${formatCount(facts, 'fact')} and words of ${formatCount(turns, 'turn')}, which were purged ${where}.`;
  return [
    ...(facts + turns > 0 ? [erased] : []),
    ...filesLeft.map((path) => toOneLine(`${path} still has that wording. Edit it yourself.`)),
    ...(scrubbed
      ? []
      : ['Another program is reading the database, so the erased bytes stay in its file until that closes it.']),
  ];
}
